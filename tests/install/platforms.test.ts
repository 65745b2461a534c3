// What differs on Windows and macOS. CI runs this file on both; elsewhere some tests pretend to be there.
import fs from "node:fs";
import { mkdir, mkdtemp, open, readFile, rm, writeFile } from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listFolder } from "../../src/attachments/inbox.ts";
import { safeName } from "../../src/base/file-names.ts";
import { writeWhole } from "../../src/base/store.ts";
import { AssetIds } from "../../src/changes/apply/asset-ids.ts";
import { WriteLock } from "../../src/changes/journal/lock.ts";
import { resolveSecrets } from "../../src/cli/environment.ts";
import { readSource } from "../../src/media/source.ts";
import { Runner } from "../../src/plugins/runner.ts";
import { session } from "../support/session.ts";

const PLUGIN = 'export default { name: "greet", description: "Greet.", readOnly: true, handler: () => "hello" };';

async function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = await mkdtemp(join(tmpdir(), "homebox-mcp é #"));
  onTestFinished(() => rm(folder, { recursive: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

/** Replaces a property of something built in, until the test ends. */
function pretend(owner: object, key: string, value: unknown) {
  const real = Object.getOwnPropertyDescriptor(owner, key);
  Object.defineProperty(owner, key, { value, configurable: true });
  syncBuiltinESMExports();
  onTestFinished(() => {
    if (real) Object.defineProperty(owner, key, real);
    else Reflect.deleteProperty(owner, key);
    syncBuiltinESMExports();
  });
}

/** Makes the next call fail as it does on Windows while another program has the file open. */
function busyOnce(owner: object, name: string) {
  const call = vi.fn(Reflect.get(owner, name)).mockImplementationOnce(() => {
    throw Object.assign(new Error("busy"), { code: "EPERM" });
  });
  pretend(process, "platform", "win32");
  pretend(owner, name, call);
  return call;
}

test("a file is replaced although a reader has it open for a while", async () => {
  const path = join(await folderWith({ cache: "old" }), "cache");
  const reader = await open(path);
  const rename = busyOnce(fs.promises, "rename");
  const writing = writeWhole(path, "new");
  await vi.waitUntil(() => rename.mock.calls.length > 1);
  await reader.close();
  await writing;
  expect(await readFile(path, "utf8")).toBe("new");
});

test("a busy record of asset IDs is left long, and forgets none", async () => {
  const path = join(await folderWith({ ids: '\n{"highest":7}'.repeat(200) }), "ids");
  const rename = busyOnce(fs, "renameSync");
  expect(await new AssetIds(path, []).next(Promise.resolve({ assetId: "000-001" }))).toBe("000-008");
  expect(rename).toHaveBeenCalledOnce();
});

test("a write lock that is still being removed is waited for", async () => {
  const lock = new WriteLock(await folderWith(), crypto.randomUUID());
  busyOnce((await import("graceful-fs" as string)).default, "mkdirSync");
  expect(await lock.hold(new AbortController().signal, async () => "held")).toBe("held");
  await lock.letOthersIn();
});

test.each([
  ["NUL.csv", "NUL_.csv"],
  ["com1.tar.gz", "com1_.tar.gz"],
  ["console.pdf", "console.pdf"],
  ["a:b\\c.", "a-b-c"],
])("a file called %s is saved as %s, which Windows can open", (wanted, saved) => {
  const { stem, extension } = safeName(wanted);
  expect(stem + extension).toBe(saved);
});

test.each([
  ["darwin", "Library"],
  ["win32", "AppData"],
])("on %s, a root that is the home folder does not open %s", async (platform, settings) => {
  const home = await folderWith({ [`${settings}/keys.json`]: "key", [`${settings}/inbox/a.txt`]: "a", "b.txt": "b" });
  for (const variable of ["HOME", "USERPROFILE"]) vi.stubEnv(variable, home);
  onTestFinished(() => void vi.unstubAllEnvs());
  pretend(process, "platform", platform);
  const roots = [home, join(home, settings, "inbox")];
  await expect(readSource(`${settings}/keys.json`, { roots })).rejects.toThrow("or hidden");
  for (const name of ["a.txt", "b.txt"]) expect(await readSource(name, { roots })).toMatchObject({ name });
});

test("the inbox leaves out what Windows and macOS put in a folder", async () => {
  const inbox = await folderWith({ "Thumbs.db": "", "desktop.ini": "", ".DS_Store": "", "a.jpg": "" });
  expect(await listFolder(undefined, { roots: [inbox] })).toMatchObject([{ source: "a.jpg" }]);
});

test("a key's file from Notepad is read, and one from PowerShell is refused with the cause", async () => {
  const folder = await folderWith({ notepad: "\ufeffhb_notepad\r\n", shell: Buffer.from("\ufeffhb_key", "utf16le") });
  const keyIn = (name: string) => resolveSecrets({ HOMEBOX_API_KEY_FILE: join(folder, name) }).HOMEBOX_API_KEY;
  expect(keyIn("notepad")).toBe("hb_notepad");
  expect(() => keyIn("shell")).toThrow("Save it as UTF-8");
});

test("inside Claude Desktop, a plug-in runs on the installed Node", async () => {
  const env = { HOMEBOX_MCP_TOOLS_DIR: await folderWith({ "greet.mjs": PLUGIN }), PATH: dirname(process.execPath) };
  pretend(process.versions, "electron", "40.0.0");
  pretend(process, "execPath", join(env.HOMEBOX_MCP_TOOLS_DIR, "Claude Helper"));
  const { text, client } = await session({}, env);
  await vi.waitUntil(async () => (await client.listTools()).tools.some(({ name }) => name === "greet"), 60_000);
  expect(await text("greet", {})).toBe("hello");
});

test("inside Claude Desktop with no Node installed, a plug-in says what it needs", async () => {
  const folder = await folderWith({ "greet.mjs": PLUGIN });
  pretend(process.versions, "electron", "40.0.0");
  pretend(process, "platform", "win32");
  const runner = new Runner({ folder, env: { PATH: folder }, onPrint: () => {} });
  const loading = runner.run({ kind: "load", path: join(folder, "greet.mjs"), sources: {} }, { limitMs: 60_000 });
  await expect(loading).rejects.toThrow("Plug-ins need Node.js");
});
