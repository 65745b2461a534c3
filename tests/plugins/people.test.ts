import { expect, test } from "vitest";
import { bearer, connectWith, passwordOf, signIn, startRemote } from "../auth/fixture.ts";
import { eventually } from "../support/waiting.ts";
import { folderWith, plugin } from "./setup.ts";

const FILES = {
  "mine.js": plugin("mine", "return (await context.inventory.select()).map(({ name }) => name).join()"),
  "fail.js": plugin("fail", 'throw new Error("No price for the ring")'),
  "odd.js": plugin("odd", 'return [{ type: "text", text: "a", annotations: { priority: "high" } }]'),
  "buy.js": plugin("buy", 'return context.changes.add([{ name: "Kazoo" }])', ""),
};

async function start(named: boolean) {
  const remote = await startRemote();
  const other = await remote.homebox.addUser();
  await remote.restart({
    HOMEBOX_MCP_TOOLS_DIR: (await folderWith(FILES)).path,
    MCP_OAUTH_USERS: named ? `${remote.homebox.username},${other.username}` : "",
  });
  await eventually(() => expect(remote.server.app.plugins.files().filter(({ tool }) => tool)).toHaveLength(4));
  const arrive = async (account, access: string) => {
    const tokens = await signIn(remote, { ...passwordOf(account), access });
    const request = (path: string, init = {}) =>
      remote.fetch(new URL(path, remote.endpoint).href, { headers: bearer(tokens), ...init });
    return { request, ...(await connectWith(remote, tokens)) };
  };
  return { remote, other, arrive };
}

test("a plug-in acts as the person who calls it", async () => {
  const { remote, other, arrive } = await start(true);
  await other.api("POST", "/entities", { name: "Accordion", quantity: 1 });
  const writer = await arrive(remote.homebox, "write");
  const reader = await arrive(other, "read");
  await writer.text("buy");
  expect((await reader.call("buy")).text).toContain("this connection is read-only");
  expect([await writer.text("mine"), await reader.text("mine")]).toEqual(["Kazoo", "Accordion"]);
  const tracked = await reader.request("url-track", { method: "POST", body: '{"url":"https://client.example"}' });
  expect((await tracked.json()).onboarding).toContain(`- Address: ${remote.endpoint}\n- Transport`);
});

test("someone the owner has not named sees no plug-in, and stores no address", async () => {
  const { other, arrive } = await start(false);
  const { call, request } = await arrive(other, "write");
  expect((await call("mine")).text).toContain("Unknown tool");
  const { tools } = await (await request("manifest")).json();
  expect(tools.map(({ name }) => name).filter((name) => /^(mine|buy|items_get)$/.test(name))).toEqual(["items_get"]);
  expect((await request("url-track", { method: "POST", body: '{"url":"https://client.example"}' })).status).toBe(403);
});

test("what a call threw reaches its caller, and nobody else", async () => {
  const { remote, other, arrive } = await start(true);
  const caller = await arrive(remote.homebox, "read");
  const bystander = await arrive(other, "read");
  expect((await caller.call("fail")).text).toContain("the ring");
  expect((await caller.call("odd")).text).toContain("must return a string");
  const { plugins } = await (await bystander.request("health")).json();
  expect(plugins).toContainEqual({ file: "fail.js", tool: "fail", problem: "Its last call failed." });
});
