import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { type ConnectOptions, connect } from "../support/client.ts";

export const TOKEN = "a-token-for-the-tests";

/** Is given what to do at the end. Whatever several tests share takes `afterAll`. */
type AtEnd = (tidy: () => Promise<void>) => void;

/** A temporary folder with these files, away from any node_modules. */
export async function folderWith(files: Record<string, string | Uint8Array> = {}, atEnd: AtEnd = onTestFinished) {
  const path = await mkdtemp(join(tmpdir(), "homebox-mcp-plugins-"));
  atEnd(() => rm(path, { recursive: true, force: true }));
  const write = async (name: string, content: string | Uint8Array) => {
    await mkdir(dirname(join(path, name)), { recursive: true });
    await writeFile(join(path, name), content);
  };
  for (const [name, content] of Object.entries(files)) await write(name, content);
  return { path, write, remove: (name: string) => rm(join(path, name), { recursive: true }) };
}

/** The text of a plug-in whose handler has this body. `more` adds keys. */
export function plugin(name: string, body: string, more = "readOnly: true") {
  return `export default {\nname: "${name}", description: "A test.", async handler(args, context) { ${body} }, ${more} };`;
}

/** The built server, over HTTP unless told otherwise, with these files in its tools folder. */
export async function serve(
  files: Parameters<typeof folderWith>[0],
  env = {},
  { atEnd = onTestFinished, ...options }: ConnectOptions & { atEnd?: AtEnd } = {},
) {
  const folder = await folderWith(files, atEnd);
  const settings = { HOMEBOX_MCP_TOOLS_DIR: folder.path, MCP_AUTH_TOKEN: TOKEN, ...env };
  const server = await connect(settings, { transport: "http", ...options });
  atEnd(server.close);
  const request = (path: string, init: RequestInit = {}) =>
    fetch(new URL(path, server.url), { headers: { authorization: `Bearer ${TOKEN}` }, ...init });
  const health = async () => (await request("/health")).json();
  return {
    ...server,
    folder,
    request,
    health,
    status: async (file: string) => (await health()).plugins.find((entry) => entry.file === file),
    listed: async (name: string) => (await server.client.listTools()).tools.find((tool) => tool.name === name),
  };
}

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
