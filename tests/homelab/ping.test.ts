import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pingCommand, replyTimes } from "../../src/homelab/ping.ts";
import { freePort, silentHost } from "./fakes/server.ts";
import { fileWith, folderWith, labClient, pathWithPing, using } from "./support.ts";

const inventory = `
[rack]
nas ansible_host=127.0.0.2
dead ansible_host=127.0.0.66
[odd]
flag ansible_host=-f
`;

test("only configured hosts are pinged, the unreachable first", async () => {
  const PATH = await pathWithPing();
  const targets = { PING_TARGET1: "127.0.0.3", PING_TARGET1_NAME: "Router" };
  const { json, failure } = await labClient({
    PATH,
    ANSIBLE_INVENTORY_PATH: await fileWith("hosts", inventory),
    ...targets,
  });
  expect(await json("ping_host_by_name", { hostname: "router" })).toMatchObject({
    reachable: true,
    sent: 4,
    received: 2,
    averageMs: 2,
  });
  expect(await json("ping_group", { group: "RACK" })).toMatchObject({
    up: 1,
    down: 1,
    hosts: [{ host: "dead" }, { host: "nas" }],
  });
  expect(await json("ping_all")).toMatchObject({ up: 2, down: 2 });
  expect((await json("ping_list_groups")).groups).toContainEqual({ group: "rack", hosts: 2 });
  expect((await json("ping_list_hosts")).hosts).toHaveLength(4);
  expect(await failure("ping_host_by_name", { hostname: "127.0.0.9" })).toContain("No configured host");
  expect(await failure("ping_all", { count: 1000 })).toContain("count");
  expect(await readFile(join(PATH, "calls"), "utf8")).not.toMatch(/127\.0\.0\.9|-f/);
});

test("without a ping program a connection is tried, and a target with a port must accept it", async () => {
  const open = await using(silentHost());
  const closed = await freePort();
  const targets = {
    PING_TARGET1: "127.0.0.1",
    PING_TCP_PORT: `${closed}`,
    PING_TARGET2: open.address,
    PING_TARGET3: `127.0.0.1:${closed}`,
  };
  const { json } = await labClient({ PATH: await folderWith(), ...targets });
  expect((await json("ping_all")).hosts).toMatchObject([
    { host: `127.0.0.1:${closed}`, reachable: false },
    { host: "127.0.0.1", reachable: true, method: `tcp ${closed}` },
    { host: open.address, reachable: true },
  ]);
});

test.each([
  ["linux", "-n -c 2 -i 0.2 -W 3 localhost"],
  ["darwin", "-n -c 2 -i 0.2 -W 3000 localhost"],
  ["win32", "-n 2 -w 3000 localhost"],
] as const)("the arguments on %s", (platform, args) => {
  expect(pingCommand(platform, "localhost", { count: 2, timeout: 3 })[1].join(" ")).toBe(args);
});

test.each([
  [
    "64 bytes from ::1: icmp_seq=1 ttl=64 time=0.045 ms\n1 received, time 0ms\nrtt min/avg/max/mdev = 0.045/0.045/0.045/0.000 ms",
    [0.045],
  ],
  ["64 bytes from 127.0.0.1: icmp_seq=1 ttl=64 time=2.1 ms (DUP!)", []],
  ["Reply from 127.0.0.1: bytes=32 time<1ms TTL=128\r\n    Minimum = 0ms, Maximum = 0ms, Average = 0ms", [1]],
  ["Antwort von 127.0.0.1: Bytes=32 Zeit=14ms TTL=128", [14]],
  ["Ответ от 127.0.0.1: число байт=32 время=7мс TTL=128", [7]],
  ["Reply from 127.0.0.1: Destination host unreachable.\r\n    Packets: Sent = 1, Received = 1, Lost = 0", []],
])("replies in %j", (output, times) => expect(replyTimes(output)).toEqual(times));
