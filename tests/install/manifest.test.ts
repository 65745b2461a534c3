import { getMcpConfigForManifest, MANIFEST_SCHEMAS } from "@anthropic-ai/mcpb";
import { expect, test } from "vitest";
import { manifest } from "../../scripts/install/manifest.ts";
import { publishedPackage, registryEntry } from "../../scripts/install/registry.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { homelabConfigured } from "../../src/homelab/configured.ts";
import { toolsFolder } from "../../src/plugins/settings.ts";

const required = { homebox_url: "box.test:7745", homebox_api_key: "hb_key" };

async function envFor(userConfig: Record<string, string | boolean>) {
  const options = { manifest, extensionPath: "/bundle", systemDirs: {}, pathSeparator: "/", userConfig };
  return (await getMcpConfigForManifest(options))?.env ?? {};
}

test("the manifest is valid", () => {
  expect(MANIFEST_SCHEMAS[manifest.manifest_version ?? "0.1"].safeParse(manifest).error).toBeUndefined();
});

test("fields left blank count as unset, and the server only reads", async () => {
  const env = await envFor(required);
  const set = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== ""));
  expect(Object.keys(set)).toEqual(["HOMEBOX_URL", "HOMEBOX_API_KEY", "READONLY"]);
  expect(readSettings(env)).toEqual(readSettings({ HOMEBOX_URL: "box.test:7745", HOMEBOX_API_KEY: "hb_key" }));
});

test("the form's switch turns writing on", async () => {
  expect(readSettings(await envFor({ ...required, readonly: false })).permissions.write).toBe(true);
});

test("the form sets up Home Assistant and plug-ins, and keeps the token secret", async () => {
  const folder = import.meta.dirname;
  const env = await envFor({ ...required, ha_url: "ha.test", ha_token: "token", homebox_mcp_tools_dir: folder });
  expect([homelabConfigured(env), env.HA_TOKEN, toolsFolder(env)]).toEqual([true, "token", folder]);
  expect(manifest.user_config?.ha_token?.sensitive).toBe(true);
  expect(homelabConfigured(await envFor(required))).toBe(false);
});

test("a release takes every name from its repository, and the package vouches for the registry entry", () => {
  const publisher = { repository: "Example/Box" };
  const server = "io.github.Example/homebox-mcp";
  expect(publishedPackage(publisher)).toMatchObject({ name: "@example/homebox-mcp", mcpName: server });
  expect(publishedPackage(publisher)).not.toHaveProperty("private");
  expect(registryEntry(publisher, "hash")).toMatchObject({
    name: server,
    description: expect.stringMatching(/^.{1,100}$/),
    packages: [
      { identifier: "@example/homebox-mcp" },
      { identifier: `ghcr.io/example/box:${manifest.version}` },
      { identifier: expect.stringContaining("github.com/Example/Box/releases/download/v"), fileSha256: "hash" },
    ],
  });
  expect(publishedPackage({ ...publisher, npmScope: "@other" })).toMatchObject({ name: "@other/homebox-mcp" });
  expect(() => publishedPackage({ repository: "" })).toThrow("owner/name");
});
