import { createServer } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { word, words } from "../../src/homelab/ups/protocol.ts";
import { fakeNut } from "./fakes/nut.ts";
import { freePort, listen } from "./fakes/server.ts";
import { fileWith, labClient, using } from "./support.ts";

const rack = {
  "ups.status": "OB LB",
  "battery.charge": "9",
  "battery.runtime": "150",
  "device.model": 'Smart "X" \\ #2',
  "driver.parameter.authPassword": "hunter2",
  "driver.parameter.community": "hunter2",
};

test("an error line takes the place of one UPS, and the others are still read", async () => {
  const nut = await using(fakeNut({ stale: "DATA-STALE", rack }));
  const { json, text } = await labClient({ NUT_A_HOST: nut.address, NUT_USERNAME: "monitor", NUT_PASSWORD: "hunter2" });
  expect((await json("ups_get_status")).hosts[0].ups).toMatchObject([
    { name: "stale", error: expect.stringContaining("lost contact") },
    { name: "rack", meaning: "on battery, low battery", chargePercent: 9, runtimeMinutes: 2.5 },
  ]);
  await expect.poll(() => nut.commands).toEqual(["LIST UPS", "LIST VAR stale", "LIST VAR rack", "LOGOUT"]);
  expect((await json("ups_list_hosts")).hosts[0].ups[1]).toEqual({ name: "rack", model: 'Smart "X" \\ #2' });
  expect((await json("ups_get_battery_info")).hosts[0].ups[1]).toMatchObject({ "battery.charge": "9" });
  expect(await text("ups_get_details", { host: "a", ups_name: "rack" })).not.toContain("hunter2");
});

test("a UPS's name cannot carry a command", async () => {
  const nut = await using(fakeNut({ rack }));
  const { failure } = await labClient({ NUT_HOST: nut.address });
  expect(await failure("ups_get_details", { ups_name: "rack\nFSD rack" })).toContain("line break");
  expect(nut.connections()).toBe(0);
  expect(await failure("ups_get_details", { ups_name: "desk" })).toContain("It has: rack.");
});

test("the inventory names the units and the login, which is sent only on demand", async () => {
  const nut = await using(fakeNut({ rack, other: rack }, "hunter2"));
  const host = {
    ansible_host: "127.0.0.1",
    nut_port: nut.port,
    nut_username: "monitor",
    nut_password: "{{ vault_nut }}",
    ups_devices: [{ name: "rack" }],
  };
  const path = await fileWith("hosts.json", { nut_servers: { hosts: { pi: host } } });
  const { json } = await labClient({ ANSIBLE_INVENTORY_PATH: path, NUT_PASSWORD: "hunter2" });
  expect((await json("ups_get_status")).hosts).toMatchObject([
    { host: "pi", ups: [{ name: "rack", status: "OB LB" }] },
  ]);
  expect(nut.commands.slice(0, 3)).toEqual(["LIST UPS", "USERNAME monitor", "PASSWORD hunter2"]);
});

test.each([
  ["BEGIN LIST UPS\nUPS a", "dropped the connection"],
  ["SSH-2.0-OpenSSH\r\n", "does not speak NUT"],
  ["x".repeat(5e6), "over 4 MB"],
])("a broken server is no half answer (%#)", async (reply, message) => {
  const broken = await using(listen(createServer((socket) => socket.once("data", () => socket.end(reply)))));
  const { json } = await labClient({ NUT_A_HOST: broken.address, NUT_B_HOST: `127.0.0.1:${await freePort()}` });
  expect((await json("ups_get_status")).hosts).toMatchObject([
    { error: expect.stringContaining(message) },
    { error: "Connection refused." },
  ]);
});

test("property: any words survive quoting", () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom('"', "\\", " ", "#"), fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 })),
  });
  fc.assert(
    fc.property(fc.array(text), (all) => void expect(words(all.map(word).join(" "))).toEqual(all)),
    { seed: 8, numRuns: 500 },
  );
});

test("fuzz: any line splits into words that hold no more than it did", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('"', "\\", " ", "a", "\t", "\0") }),
      (line) => words(line).join("").length <= line.length,
    ),
    { seed: 8, numRuns: 1000 },
  );
});
