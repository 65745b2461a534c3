import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { PING, tool } from "../mcp/fixture.ts";
import { eventually } from "../support/waiting.ts";
import { bearer, connectWith, keyNames, passwordOf, postForm, signIn, startRemote, statusWith } from "./fixture.ts";

async function arrive(remote, account, options) {
  const tokens = await signIn(remote, { ...passwordOf(account), access: "write" });
  return { tokens, account, ...(await connectWith(remote, tokens, options)) };
}

/** Two people on one Homebox, each with one thing. With `join`, they share a collection. */
async function twoPeople({ join = false, era } = {}) {
  const remote = await startRemote();
  const other = await remote.homebox.addUser({ join });
  await remote.homebox.api("POST", "/entities", { name: "Theremin", quantity: 1 });
  await other.api("POST", "/entities", { name: "Accordion", quantity: 1 });
  return { remote, first: await arrive(remote, remote.homebox, { era }), second: await arrive(remote, other, { era }) };
}

describe("two people", () => {
  test.each(["old", "current"])("see only their own things in the %s era, also from the cache", async (era) => {
    const { remote, first, second } = await twoPeople({ era });
    const check = async (people) => {
      const [mine, theirs] = await Promise.all(people.map(({ text }) => text("items_search", {})));
      expect(mine.match(/Theremin|Accordion/g)).toEqual(["Theremin"]);
      expect(theirs.match(/Theremin|Accordion/g)).toEqual(["Accordion"]);
    };
    await check([first, second]);
    await remote.server.close();
    const entries = await readdir(remote.dataDir, { recursive: true, withFileTypes: true });
    const files = await Promise.all(
      entries.filter((entry) => entry.isFile()).map((entry) => readFile(join(entry.parentPath, entry.name), "utf8")),
    );
    expect(files.some((text) => text.includes("Theremin"))).toBe(true);
    expect(files.some((text) => text.includes("Theremin") && text.includes("Accordion"))).toBe(false);
    await remote.homebox.close();
    await remote.restart();
    await check([await connectWith(remote, first.tokens, { era }), await connectWith(remote, second.tokens, { era })]);
  });

  test("cannot use each other's session", async () => {
    const { remote, first, second } = await twoPeople();
    const session = { "mcp-session-id": first.sessionId };
    expect(await statusWith(remote, second.tokens, PING, session)).toBe(404);
    const ending = await remote.fetch(remote.endpoint, {
      method: "DELETE",
      headers: { ...bearer(second.tokens), ...session },
    });
    expect(ending.status).toBe(404);
    expect(await statusWith(remote, first.tokens, PING, session)).toBe(200);
  });

  test("cannot use each other's link, which also ends with the sign-in", async () => {
    const { remote, first, second } = await twoPeople();
    const [link] = /https:\S+/.exec(await first.text("reporting_export", { format: "csv" }));
    expect((await remote.fetch(link, { headers: bearer(second.tokens) })).status).toBe(404);
    expect((await (await remote.fetch(link)).text()).match(/Theremin|Accordion/g)).toEqual(["Theremin"]);
    await postForm(remote, "revoke", { client_id: first.tokens.clientId, token: first.tokens.refresh_token });
    expect((await remote.fetch(link)).status).toBe(404);
  });

  test("keep a link when another assistant signs out, and lose it when its key is revoked", async () => {
    const { remote, first } = await twoPeople();
    const [link] = /https:\S+/.exec(await first.text("reporting_export", { format: "csv" }));
    const { clientId, refresh_token } = await signIn(remote);
    await postForm(remote, "revoke", { client_id: clientId, token: refresh_token });
    expect((await remote.fetch(link)).status).toBe(200);
    await eventually(async () => expect(await keyNames(remote.homebox)).toHaveLength(1));
    const keys = await remote.homebox.api("GET", "/users/self/api-keys");
    await remote.homebox.api("DELETE", `/users/self/api-keys/${keys.find(({ name }) => name.includes(":")).id}`);
    vi.setSystemTime(Date.now() + 120_000);
    onTestFinished(() => void vi.useRealTimers());
    await eventually(async () => expect((await remote.fetch(link)).status).toBe(404));
  });

  test("cannot use each other's confirmation or undo, even in a shared collection", async () => {
    const { first, second } = await twoPeople({ join: true });
    const [, confirm] = /confirm="(.+?)"/.exec(
      await first.text("items_remove", { ids: ["Theremin"], permanent: true }),
    );
    expect((await second.call("items_remove", { confirm })).isError).toBe(true);
    expect(await second.text("items_get", { id: "Theremin" })).toContain("Theremin");
    await first.text("items_remove", { confirm });
    expect((await second.call("changes_undo")).text).not.toContain("Theremin");
    expect(await first.text("changes_undo")).toContain("Theremin");
  });
});

describe("someone the owner has not named", () => {
  const lamp = tool("lamp_switch", undefined, { listed: true });

  test("gets no home-lab tool, plug-in or shared folder, while the account in the settings does", async () => {
    const remote = await startRemote();
    await writeFile(join(remote.dataDir, "receipt.txt"), "private");
    await remote.restart({ ...remote.homebox.env, HOMEBOX_MCP_FILE_ROOTS: remote.dataDir });
    const { definition } = remote.server.app;
    definition.catalogue.provide("fixture", [lamp]);
    definition.resources.push({ uri: "test://host", name: "host", hostOnly: true, read: async () => "" });
    const seenBy = async ({ client, call, text }) => [
      (await client.listTools()).tools.some(({ name }) => name === lamp.name),
      (await text("tools_search", { q: "lamp switch" })).includes(lamp.name),
      !(await call("tools_read", { name: lamp.name })).isError,
      (await client.listResources()).resources.some(({ name }) => name === "host"),
      (await text("inbox_list")).includes("receipt.txt"),
    ];
    expect(await seenBy(await arrive(remote, remote.homebox))).toEqual(Array(5).fill(true));
    expect(await seenBy(await arrive(remote, await remote.homebox.addUser()))).toEqual(Array(5).fill(false));
  });

  test("cannot sign in, or stay signed in, once MCP_OAUTH_USERS names others", async () => {
    const remote = await startRemote();
    const other = await remote.homebox.addUser();
    const earlier = await signIn(remote, { apiKey: other.apiKey });
    await remote.restart({ MCP_OAUTH_USERS: `${remote.homebox.username}, ${other.username.toUpperCase()}` });
    expect(await statusWith(remote, earlier)).toBe(401);
    for (const fields of [passwordOf(other), { apiKey: other.apiKey }])
      await expect(signIn(remote, fields)).rejects.toThrow("may not use this server");
    expect(await keyNames(other)).toEqual([]);
    remote.server.app.definition.catalogue.provide("fixture", [lamp]);
    expect(await (await arrive(remote, remote.homebox)).text(lamp.name)).toBe("done");
  });
});

test("a collection is chosen in the address, else by the setting, and exports come from it", async () => {
  const remote = await startRemote();
  const { api } = remote.homebox;
  const home = await api("GET", "/groups");
  const cabin = await api("POST", "/groups", { name: "Lake Cabin" });
  await api("POST", "/entities", { name: "Theremin", quantity: 1 });
  await api("POST", "/entities", { name: "Canoe", quantity: 1 }, { "x-tenant": cabin.id });
  const tokens = await signIn(remote);
  const thingsAt = async (suffix) => {
    const { text } = await connectWith(remote, tokens, { suffix });
    return [...new Set(((await text("items_search", {})) + (await text("items_export"))).match(/Theremin|Canoe/g))];
  };
  expect(await thingsAt("")).toEqual(["Theremin"]);
  for (const suffix of ["/lake%20cabin", `/${cabin.id}`, "?collection=Lake+Cabin"])
    expect(await thingsAt(suffix)).toEqual(["Canoe"]);
  expect(await (await connectWith(remote, tokens)).text("inventory_overview")).toContain("Lake Cabin");
  await expect(thingsAt("/Lake Cabn")).rejects.toThrow('Did you mean "Lake Cabin"');
  await remote.restart({ HOMEBOX_COLLECTION: "Lake Cabin" });
  expect([await thingsAt(""), await thingsAt(`/${home.id}`)]).toEqual([["Canoe"], ["Theremin"]]);
});

test("an idle workspace is dropped from memory, and comes back when needed", async () => {
  const remote = await startRemote({ HOMEBOX_MCP_IDLE_SECONDS: "1" });
  await remote.homebox.api("POST", "/entities", { name: "Theremin", quantity: 1 });
  const { text } = await arrive(remote, remote.homebox);
  await text("items_search", {});
  await eventually(() => expect(remote.server.stderr()).toContain("dropped from memory"));
  expect(await text("items_search", {})).toContain("Theremin");
});
