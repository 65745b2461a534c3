import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/waiting.ts";
import { plugin, serve, TOKEN } from "./setup.ts";

const track = (server, url: unknown) => server.request("/url-track", { method: "POST", body: JSON.stringify({ url }) });

test("the manifest follows the tools that its reader may use", async () => {
  const { request, folder, url, listed } = await serve({ "write.js": plugin("writes", "", "") });
  const manifest = async () => (await request("/manifest")).json();
  const entry = async (name: string) => (await manifest()).tools.find((tool) => tool.name === name);
  expect(await manifest()).toMatchObject({ name: "homebox-mcp", endpoint: url });
  expect(await entry("tags_list")).toMatchObject({ listed: false });
  expect([await entry("writes"), await entry("items_add")]).toEqual([undefined, undefined]);
  await folder.write("hello.js", plugin("hello", ""));
  await eventually(async () => expect(await entry("hello")).toBeDefined());
  expect(await entry("hello")).toEqual({ ...(await listed("hello")), group: "plugins", listed: true });
});

test("both routes need the sign-in", async () => {
  const { request, dataDir } = await serve({});
  const body = '{"url":"https://client.example"}';
  expect((await request("/manifest", { headers: {} })).status).toBe(401);
  expect((await request("/url-track", { method: "POST", body, headers: {} })).status).toBe(401);
  expect(await readdir(dataDir)).not.toContain("onboarding");
});

test("a client is onboarded once, by hash, with no secret, and is never contacted", async () => {
  let visits = 0;
  const client = createServer().on("connection", () => visits++);
  await once(client.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void client.close());
  const address = `http://127.0.0.1:${client.address().port}/chat?key=the-clients-secret`;
  const server = await serve({}, { HOMEBOX_API_KEY: "hb_the_homebox_key", HOMEBOX_URL: "http://homebox.invalid" });
  const spellings = [address, `${address}#top`, address.replace("http", "HTTP")];
  const replies = await Promise.all(spellings.map(async (url) => (await track(server, url)).json()));
  expect(replies.map(({ isNew }) => isNew).sort()).toEqual([false, false, true]);
  expect(await readdir(join(server.dataDir, "onboarding"))).toEqual([`${replies[0].hash}.md`]);
  const text = await readFile(join(server.dataDir, replies[0].file), "utf8");
  expect(text).toContain(`- Address: ${server.url}`);
  expect(text).toContain("Bearer YOUR_MCP_AUTH_TOKEN");
  for (const secret of [TOKEN, "hb_the_homebox_key", "the-clients-secret"]) {
    expect(text + JSON.stringify(replies) + server.stderr()).not.toContain(secret);
  }
  expect(visits).toBe(0);
});

test("bad addresses are refused, and only the 100 clients seen last are kept", async () => {
  const server = await serve({});
  for (const url of [undefined, 7, "client", "file:///tmp/x", `https://client.example/${"a".repeat(2048)}`]) {
    expect((await track(server, url)).status).toBe(400);
  }
  expect((await server.request("/url-track", { method: "POST", body: "{" })).status).toBe(400);
  const isNew = async (id: number) => (await (await track(server, `https://client.example/${id}`)).json()).isNew;
  for (let id = 0; id < 120; id++) await Promise.all([isNew(id), isNew(0)]);
  expect(await readdir(join(server.dataDir, "onboarding"))).toHaveLength(100);
  expect([await isNew(0), await isNew(119), await isNew(1)]).toEqual([false, false, true]);
});
