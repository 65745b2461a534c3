import { getMcpConfigForManifest, MANIFEST_SCHEMAS } from "@anthropic-ai/mcpb";
import { expect, test } from "vitest";
import { manifest } from "../../scripts/install/manifest.ts";
import { readSettings } from "../../src/cli/settings.ts";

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
