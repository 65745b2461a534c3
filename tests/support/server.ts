import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, type Readable, type Writable } from "node:stream";
import type { Env } from "../../src/base/env.ts";
import { resolveSecrets } from "../../src/cli/environment.ts";
import { builtEntry } from "./build.ts";

export interface TestServer {
  /** The MCP endpoint, over HTTP. */
  url?: string;
  /** What the server reads and writes, over stdio. */
  stdin: Writable;
  stdout: Readable;
  pid: number;
  dataDir: string;
  stderr(): string;
  close(): Promise<void>;
}

/** Gives the environment a temporary data folder, unless it names one. */
async function withDataDir(given: Env) {
  const dataDir = given.HOMEBOX_MCP_DATA_DIR ?? (await mkdtemp(join(tmpdir(), "homebox-mcp-test-")));
  const tidy = async () => {
    if (!given.HOMEBOX_MCP_DATA_DIR) await rm(dataDir, { recursive: true, force: true, maxRetries: 3 });
  };
  return { env: { ...given, HOMEBOX_MCP_DATA_DIR: dataDir }, dataDir, tidy };
}

const logReaders = new Set<string[]>();
let capturing = false;

/** Keeps this process's activity log off the test output. A reader gets every line written while it is open. */
export function captureLog() {
  if (!capturing) {
    capturing = true;
    const write = process.stderr.write.bind(process.stderr);
    process.stderr.write = (chunk: string | Uint8Array, ...rest: never[]) => {
      if (typeof chunk !== "string" || !/^\d{4}-\d\d-\d\dT[\d:.]+Z /.test(chunk)) return write(chunk, ...rest);
      for (const reader of logReaders) reader.push(chunk);
      return true;
    };
  }
  const lines: string[] = [];
  logReaders.add(lines);
  return { text: () => lines.join(""), stop: () => logReaders.delete(lines) };
}

/** The real wiring, from source, in this process. It sees only `given`, not this process's environment. */
export async function startInProcess(given: Env) {
  const { startService } = await import("../../src/cli/serve.ts");
  const { env, dataDir, tidy } = await withDataDir({ MCP_HTTP_PORT: "0", ...given });
  const log = captureLog();
  const stdin = new PassThrough();
  const stdout = new PassThrough();
  const finish = async () => {
    log.stop();
    await tidy();
  };
  try {
    const { app, url, close } = await startService(resolveSecrets(env), { input: stdin, output: stdout });
    return { app, url, stdin, stdout, dataDir, pid: process.pid, stderr: log.text, close: () => close().then(finish) };
  } catch (error) {
    await finish();
    throw error;
  }
}

/** Starts the built command. Of this process's environment it gets only `PATH`. */
export async function spawnCli(args: string[], given: Env, options: { cwd?: string; entry?: string } = {}) {
  const { env, dataDir, tidy } = await withDataDir({ PATH: process.env.PATH, MCP_HTTP_PORT: "0", ...given });
  const child = spawn(process.execPath, [options.entry ?? (await builtEntry()), ...args], { env, cwd: options.cwd });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  child.stdin.on("error", () => {});
  const exited: Promise<number | null> = once(child, "close").then(([code]) => code);
  return { child, dataDir, exited, tidy, stderr: () => stderr };
}

/** Runs the built command to its end. */
export async function runCli(
  args: string[],
  env: Env = {},
  options: { cwd?: string; entry?: string; input?: string } = {},
) {
  const { child, exited, stderr, tidy } = await spawnCli(args, env, options);
  child.stdin.end(options.input);
  const stdout = (await child.stdout.setEncoding("utf8").toArray()).join("");
  const code = await exited;
  await tidy();
  return { code, stdout, stderr: stderr() };
}

/** The built server as a child process, ready to answer. */
export async function startBuilt(
  env: Env,
  args: string[] = [],
): Promise<TestServer & { child: ChildProcessWithoutNullStreams; exited: Promise<number | null> }> {
  const { child, dataDir, exited, stderr, tidy } = await spawnCli(args, env);
  const address = await new Promise<string>((resolve, reject) => {
    const look = () => {
      const found = /serving on (\S+), /.exec(stderr())?.[1];
      if (!found) return;
      child.stderr.off("data", look);
      resolve(found);
    };
    child.stderr.on("data", look);
    exited.then(() => reject(new Error(`The server did not start: ${stderr()}`)));
  }).catch(async (error) => {
    await tidy();
    throw error;
  });
  const url = address === "stdio" ? undefined : address;
  const close = async () => {
    if (url) child.kill();
    else child.stdin.end();
    child.stdout.resume();
    await exited;
    await tidy();
  };
  return {
    child,
    exited,
    url,
    stdin: child.stdin,
    stdout: child.stdout,
    pid: child.pid as number,
    dataDir,
    stderr,
    close,
  };
}
