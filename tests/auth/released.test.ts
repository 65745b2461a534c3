import { cp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { startProxy } from "../support/proxy.ts";
import { authorize, connectWith, passwordOf, redeem, refresh, startRemote, statusWith } from "./fixture.ts";

/** `oauth` is the folder as version 0.1.0 wrote it. `clients.json` is what its two clients held at that time. */
const FIXTURE = fileURLToPath(new URL("../fixtures/grants-format-1", import.meta.url));
const { writtenAt, secret, apiKey, reader, writer, spent } = JSON.parse(
  await readFile(join(FIXTURE, "clients.json"), "utf8"),
);

/** Starts on the fixture five minutes after it was written, with a Homebox that takes its key. */
async function upgrade({ secretFromSettings = false } = {}) {
  vi.setSystemTime(Date.parse(writtenAt) + 5 * 60_000);
  onTestFinished(() => void vi.useRealTimers());
  const remote = await startRemote({}, { homebox: { standIn: true } });
  const proxy = await startProxy(remote.homebox.url);
  onTestFinished(proxy.close);
  proxy.setRule(({ headers }) => {
    if (headers.authorization === `Bearer ${apiKey}`) headers.authorization = `Bearer ${remote.homebox.apiKey}`;
  });
  await remote.server.close();
  await cp(join(FIXTURE, "oauth"), join(remote.dataDir, "oauth"), { recursive: true });
  if (secretFromSettings) await rm(join(remote.dataDir, "oauth/secret"));
  await remote.restart({ HOMEBOX_URL: proxy.url, MCP_OAUTH_SECRET: secretFromSettings ? secret : "" });
  return remote;
}

test.each([false, true])("sign-ins of format 1 work and renew (secret in the settings: %s)", async (inSettings) => {
  const remote = await upgrade({ secretFromSettings: inSettings });
  for (const tokens of [reader, writer]) {
    expect(await (await connectWith(remote, tokens)).text("inventory_overview")).toContain("Garage");
  }
  vi.setSystemTime(Date.now() + 30 * 86_400_000);
  const renewed = [await refresh(remote, reader), await refresh(remote, writer)];
  expect(renewed.map(({ scope }) => scope)).toEqual(["inventory:read", "inventory:read inventory:write"]);
  for (const tokens of renewed) expect(await statusWith(remote, tokens)).toBe(200);
});

test("a client registered in format 1 can sign in anew", async () => {
  const remote = await upgrade();
  const { back } = await (await authorize(remote, reader.clientId)).submit(passwordOf(remote.homebox));
  expect(await statusWith(remote, await redeem(remote, reader.clientId, back))).toBe(200);
});

test("a refresh token spent in format 1 still ends its grant, and no other", async () => {
  const remote = await upgrade();
  expect((await refresh(remote, spent)).error).toBe("invalid_grant");
  expect([await statusWith(remote, writer), await statusWith(remote, reader)]).toEqual([401, 200]);
});
