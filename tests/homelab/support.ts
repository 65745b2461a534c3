import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Env } from "../../src/base/env.ts";
import { type ConnectOptions, connect } from "../support/client.ts";
import { freePort } from "./fakes/server.ts";

/** Closes it when the test ends. */
export async function using<T extends { close(): Promise<unknown> }>(starting: Promise<T>) {
  const started = await starting;
  onTestFinished(async () => void (await started.close()));
  return started;
}

/** A client of a server with these settings. Unless they name a Homebox, it is one that is down. */
export async function labClient(env: Env, options?: ConnectOptions) {
  const client = await using(
    connect({ HOMEBOX_URL: `http://127.0.0.1:${await freePort()}`, HOMEBOX_API_KEY: "none", ...env }, options),
  );
  const failure = async (name: string, args?: Record<string, unknown>) => {
    const { text, isError } = await client.call(name, args);
    if (!isError) throw new Error(`${name} did not fail: ${text}`);
    return text;
  };
  return { ...client, failure };
}

/** A temporary folder with these files. Those that start with `#!` can be run. */
export async function folderWith(files: Record<string, string | Uint8Array> = {}) {
  const folder = await mkdtemp(join(tmpdir(), "homelab-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: String(content).startsWith("#!") ? 0o700 : 0o600 });
  }
  return folder;
}

export async function fileWith(name: string, content: unknown) {
  return join(await folderWith({ [name]: typeof content === "string" ? content : JSON.stringify(content) }), name);
}

/** A `PATH` whose ping answers for every address but 127.0.0.66, since all of loopback answers the real one. */
export function pathWithPing() {
  return folderWith({
    ping: `#!/bin/sh
for last; do :; done
echo "$@" >> "\${0%/*}/calls"
[ "$last" = 127.0.0.66 ] && exit 1
echo "64 bytes from $last: icmp_seq=1 ttl=64 time=1.00 ms"
echo "64 bytes from $last: icmp_seq=2 ttl=64 time=3.00 ms"
`,
  });
}
