import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, labClient } from "../support.ts";
import { installed, PATIENCE, run, start } from "./programs.ts";

const program = installed("podman");
const busybox = installed("busybox");

test.runIf(program && busybox)("Podman (needs podman and a static busybox)", async () => {
  const folder = await folderWith({ "image/busybox": await readFile(busybox) });
  const socket = join(folder, "api.sock");
  const image = join(folder, "image.tar");
  const own = [
    ...["root", "runroot", "tmpdir"].flatMap((name) => [`--${name}`, join(folder, name)]),
    ..."--storage-driver vfs --events-backend none --cgroup-manager cgroupfs".split(" "),
    ...(installed("runc") ? ["--runtime", "runc"] : []),
  ];
  const podman = (...args: string[]) => run(program, [...own, ...args]);
  await run("tar", ["-C", join(folder, "image"), "--mode=755", "-cf", image, "."]);
  await podman("import", image, "localhost/busybox");
  onTestFinished(async () => void (await podman("rm", "--all", "--force", "--time", "0")));
  const plain =
    "run -d --pull never --network none --log-driver k8s-file --ulimit nofile=1024 --ulimit nproc=1024".split(" ");
  const launch = (name: string, script: string, ...more: string[]) =>
    podman(...plain, "--name", name, ...more, "localhost/busybox", "/busybox", "sh", "-c", script);
  await launch(
    "web",
    "echo größe; /busybox sleep 1; echo using $DB_PASSWORD >&2; /busybox sleep 150",
    "-e",
    "DB_PASSWORD=hunter2hunter2",
  );
  await launch("job", "echo one; echo two; exit 3", "--tty");
  start(program, [...own, "system", "service", "--time", "0", `unix://${socket}`]);
  const { json, text, failure } = await labClient({ PODMAN_SERVER1_ENDPOINT: `unix://${socket}` });

  await expect
    .poll(async () => (await json("docker_list_all_hosts")).hosts, PATIENCE)
    .toMatchObject([{ running: ["web"], stopped: ["job"] }]);
  const logs = async (container: string, tail?: number) =>
    (await json("docker_get_container_logs", { container, tail })).lines;
  await expect.poll(() => logs("web"), PATIENCE).toEqual(["größe", "[stderr] using [hidden]"]);
  expect(await logs("job", 1)).toEqual(["two"]);
  const details = await text("docker_get_container_details", { container: "web" });
  expect(details).toContain("DB_PASSWORD");
  expect(details).not.toContain("hunter2");
  expect(await failure("docker_get_container_details", { container: "wed" })).toContain('Did you mean "web"');
  expect(await text("homelab_status")).toMatch(/DEGRADED Podman server1: 1 of 2 containers running; job: Exited \(3\)/);

  await launch("busy", "while :; do :; done");
  const cpu = Object.fromEntries(
    (await json("docker_get_stats")).containers.map(({ name, cpuPercent }) => [name, cpuPercent]),
  );
  expect(cpu).toEqual({ web: 0, busy: expect.toSatisfy((percent) => percent > 2 && percent < 150) });
});
