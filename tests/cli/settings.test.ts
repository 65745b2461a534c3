import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { resolveSecrets } from "../../src/cli/environment.ts";
import { readHttpSettings } from "../../src/cli/http-settings.ts";
import { readSettings } from "../../src/cli/settings.ts";

test("the defaults are read-only, on stdio and loopback", () => {
  expect(readSettings({ READONLY: " ", HOMEBOX_URL: "" })).toMatchObject({
    connection: { url: "http://localhost:7745", credentials: undefined },
    permissions: { write: false, admin: false },
    transport: "stdio",
    links: { host: undefined },
    maxBulkItems: 500,
  });
  expect(readHttpSettings({})).toMatchObject({
    host: "127.0.0.1",
    ports: [8765],
    path: "/mcp",
    bodyLimitBytes: 10_485_760,
  });
});

test("a key wins over a password, and a password keeps its spaces", () => {
  const login = { HOMEBOX_USERNAME: "me@example.com", HOMEBOX_PASSWORD: " two words " };
  expect(readSettings(login).connection.credentials).toEqual({ username: "me@example.com", password: " two words " });
  expect(readSettings({ ...login, HOMEBOX_API_KEY: "hb_key\n" }).connection.credentials).toEqual({ apiKey: "hb_key" });
});

test.each(['{"X-Id": "a:b", "X-Secret": "c, d"}', "X-Id: a:b\r\n\r\n X-Secret:c, d\n"])(
  "headers can be written as %j",
  (text) => {
    expect(readSettings({ HOMEBOX_HEADERS: text }).connection.headers).toEqual({ "X-Id": "a:b", "X-Secret": "c, d" });
  },
);

test("~ in the data folder is the home folder", () => {
  expect(readSettings({ HOMEBOX_MCP_DATA_DIR: "~/data" }).dataDir).toBe(join(homedir(), "data"));
});

test.each([
  ["READONLY", "maybe"],
  ["ALLOW_ADMIN", "sure"],
  ["MCP_TRANSPORT", "sse"],
  ["HOMEBOX_TIMEOUT_MS", "30s"],
  ["HOMEBOX_TIMEOUT_MS", "0"],
  ["HOMEBOX_TIMEOUT_MS", "9999999999"],
  ["HOMEBOX_HEADERS", "hunter2"],
  ["HOMEBOX_HEADERS", '{"X-Key": hunter2}'],
  ["HOMEBOX_HEADERS", '{"X-Key": "hunter2\\r\\nHost: other"}'],
  ["HOMEBOX_WEB_URL", "homebox.example.com"],
  ["MAX_BULK_ACTION_ITEMS", "-1"],
  ["MCP_HTTP_PORT", "70000"],
  ["MCP_HTTP_PATH", "/mcp?x"],
  ["MCP_PUBLIC_URL", "https://me:hunter2@example.com"],
  ["MCP_ALLOWED_ORIGINS", "*"],
])("%s=%s is refused by name", (name, value) => {
  const read = () => [readSettings, readHttpSettings].map((reader) => reader({ [name]: value }));
  expect(read).toThrow(new RegExp(`^${name} must (?!.*hunter2)`));
});

describe("a secret in a file", () => {
  async function fileWith(text) {
    const folder = await mkdtemp(join(tmpdir(), "secret-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    await writeFile(join(folder, "secret"), text);
    return join(folder, "secret");
  }

  test.each([
    "HOMEBOX_API_KEY",
    "HOMEBOX_PASSWORD",
    "MCP_AUTH_TOKEN",
    "MCP_OAUTH_CLIENT_SECRET",
    "HA_TOKEN",
    "PIHOLE_API_KEY_ATTIC",
  ])("serves as %s", async (name) => {
    expect(resolveSecrets({ [`${name}_FILE`]: await fileWith("\uFEFFthe secret\r\n") })).toEqual({
      [name]: "the secret",
    });
  });

  test("is not what every *_FILE setting means", () => {
    const env = { HA_SCENES_FILE: "scenes.json", UNIFI_CA_FILE: "ca.pem", OTHER_TOKEN_FILE: "token" };
    expect(resolveSecrets(env)).toEqual(env);
  });

  test("must exist, hold something, and be the only source", async () => {
    const empty = await fileWith("\n");
    expect(() => resolveSecrets({ MCP_AUTH_TOKEN_FILE: `${empty}-not` })).toThrow("cannot be read (ENOENT)");
    expect(() => resolveSecrets({ MCP_AUTH_TOKEN_FILE: empty })).toThrow("is empty");
    expect(() => resolveSecrets({ MCP_AUTH_TOKEN_FILE: empty, MCP_AUTH_TOKEN: "x" })).toThrow("both set");
  });
});
