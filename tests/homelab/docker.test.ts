import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "../../src/base/failure.ts";
import { logLines } from "../../src/homelab/docker/frames.ts";
import { type Container, fakeDocker, frame } from "./fakes/docker.ts";
import { folderWith, labClient, using } from "./support.ts";

async function clientFor(...containers: Container[]) {
  const docker = await using(fakeDocker(containers));
  return { docker, ...(await labClient({ DOCKER_SERVER1_ENDPOINT: docker.address, DOCKER_SERVER1_NAME: "nas" })) };
}

test("each engine is spoken to in its own API version, over TCP or a socket", async () => {
  const socket = join(await folderWith(), "podman.sock");
  const docker = await using(fakeDocker([{ name: "web" }, { name: "job", state: "exited" }]));
  await using(fakeDocker([{ name: "db" }], { api: "1.41", socket }));
  const { json, failure } = await labClient({
    DOCKER_SERVER1_ENDPOINT: docker.address,
    PODMAN_SERVER1_ENDPOINT: `unix://${socket}`,
  });
  expect((await json("docker_list_all_hosts")).hosts).toMatchObject([
    { host: "server1", runtime: "Docker", running: ["web"], stopped: ["job"] },
    { host: "server1-podman", runtime: "Podman", running: ["db"] },
  ]);
  expect((await json("docker_list_containers", { hostname: "server1" })).containers[0]).toMatchObject({
    name: "web",
    ports: ["8080->80/tcp"],
  });
  expect(await failure("docker_list_containers")).toContain("Say which host");
  expect(await json("docker_reload_inventory")).toEqual({ total: 2, hosts: ["server1", "server1-podman"] });
});

test("stats give the use between two samples, without the file cache, for running containers", async () => {
  const { json } = await clientFor({ name: "web" }, { name: "job", state: "exited" });
  expect((await json("docker_get_stats", { hostname: "nas" })).containers).toEqual([
    { name: "web", cpuPercent: 40, memoryMB: 50, memoryLimitMB: 1000, receivedMB: 2, sentMB: 2 },
  ]);
});

test("details and logs hold no secret", async () => {
  const log: Container["log"] = [[1, "connecting with hunter2hunter2\n"]];
  const { text, json } = await clientFor({ name: "web", env: ["DB_PASS=hunter2hunter2", "ODD=hunter2=x"], log });
  const details = await text("docker_get_container_details", { container: "web" });
  expect(details).not.toContain("hunter2");
  expect(JSON.parse(details)).toMatchObject({
    environmentNames: ["DB_PASS", "ODD"],
    mounts: ["/srv/app:/data:ro"],
    restarts: 2,
  });
  expect((await json("docker_get_container_logs", { container: "web" })).lines).toEqual(["connecting with [hidden]"]);
});

test("logs are unframed by the container's TTY setting, and keep their newest lines", async () => {
  const { json } = await clientFor(
    {
      name: "framed",
      log: [
        [1, "old\n"],
        [1, "größe\n"],
        [2, "\u001b[31moops\u001b[0m\n"],
      ],
    },
    { name: "tty", tty: true, log: [[1, "plain\r\n"]] },
    { name: "quiet" },
    { name: "noisy", log: Array.from({ length: 400 }, (_, at) => [1, `${at} ${"x".repeat(100)}\n`]) },
  );
  const logs = (container: string, tail?: number) => json("docker_get_container_logs", { container, tail });
  expect((await logs("framed", 2)).lines).toEqual(["größe", "[stderr] oops"]);
  expect((await logs("tty")).lines).toEqual(["plain"]);
  expect((await logs("quiet")).lines).toEqual([]);
  const { lines, olderLinesLeftOut } = await logs("noisy", 400);
  expect(lines.at(-1)).toMatch(/^399 /);
  expect(lines[0]).toMatch(new RegExp(`^${olderLinesLeftOut} `));
});

test("a container's name cannot lead to another route", async () => {
  const { failure, docker } = await clientFor({ name: "postgres" });
  expect(await failure("docker_get_container_details", { container: "postgress" })).toContain(
    'Did you mean "postgres"',
  );
  expect(await failure("docker_get_container_details", { container: "../../secrets?" })).toContain("No container");
  expect(docker.requests.filter(({ path }) => path.includes("secrets"))).toEqual([]);
});

test("property: however two streams are cut into frames, each gives back its lines", () => {
  const lines = fc.array(fc.string({ unit: "grapheme" }).filter((line) => !/[\r\n\ufeff]/.test(line)));
  const cuts = fc.array(fc.tuple(fc.constantFrom(0, 1), fc.nat(12)));
  fc.assert(
    fc.property(lines, lines, cuts, (out, err, cuts) => {
      const rest = [out, err].map((all) => Buffer.from(all.map((line) => `${line}\n`).join("")));
      const frames = [...cuts, [0, 1e6], [1, 1e6]].map(([stream, size]) => {
        const piece = rest[stream].subarray(0, size);
        rest[stream] = rest[stream].subarray(size);
        return frame(stream + 1, piece);
      });
      const read = logLines(Buffer.concat(frames), false);
      const of = (name: string) => read.filter(({ stream }) => stream === name).map(({ text }) => text);
      expect([of("stdout"), of("stderr")]).toEqual([out, err]);
    }),
    { seed: 8 },
  );
});

test("fuzz: a damaged log gives lines or a plain failure", () => {
  const piece = fc.oneof(
    fc.uint8Array(),
    fc.string().map((text) => frame(1, text)),
    fc.constant(Buffer.from([2, 0, 0, 0, 255, 255, 255, 255])),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      let lines: { text: string }[] = [];
      try {
        lines = logLines(Buffer.concat(pieces), false);
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
      expect(lines.filter(({ text }) => text.includes("\n"))).toEqual([]);
    }),
    { seed: 8, numRuns: 500 },
  );
});
