import { once } from "node:events";
import { afterEach, beforeEach, expect, test } from "vitest";
import WebSocket from "ws";
import { type Api, apiFor, startHomebox, type TestHomebox } from "../support/homebox.ts";
import { startProxy, type TestProxy } from "../support/proxy.ts";
import { eventsUrl, listen } from "./events.ts";

let homebox: TestHomebox;
let proxy: TestProxy;
let api: Api;

beforeEach(async () => {
  homebox = await startHomebox();
  proxy = await startProxy(homebox.url);
  api = apiFor(proxy.url, homebox.apiKey);
});

afterEach(async () => {
  await proxy.close();
  await homebox.close();
});

test("the proxy forwards and records", async () => {
  expect((await api("POST", "/entities?a=1", { name: "Drill" })).name).toBe("Drill");
  const [{ query, ...seen }] = proxy.requests;
  expect(seen).toMatchObject({ method: "POST", path: "/api/v1/entities", body: { name: "Drill" } });
  expect(query.get("a")).toBe("1");
});

test.for([
  [{ cut: "before" }, "fetch failed", 0],
  [{ cut: "after" }, "fetch failed", 1],
  [{ truncate: true }, "terminated", 1],
  [{ status: 429, delayMs: 1 }, "429", 0],
  [{ html: true, status: 502 }, "<html>", 0],
] as const)("the fault %j strikes once", async ([fault, message, made]) => {
  proxy.failNext(/^POST .*entities$/, fault);
  await expect(api("POST", "/entities", { name: "Drill" })).rejects.toThrow(message);
  await api("POST", "/entities", { name: "Saw" });
  expect((await api("GET", "/entities")).total).toBe(made + 1);
});

test("a rule may act on Homebox just ahead of a request", async () => {
  proxy.setRule(async () => void (await homebox.api("POST", "/entities", { name: "Drill" })));
  expect((await api("GET", "/entities")).total).toBe(1);
});

test("it goes down and comes back", async () => {
  await api("GET", "/status");
  await proxy.down();
  await expect(api("GET", "/status")).rejects.toThrow("fetch failed");
  await proxy.up();
  expect((await api("GET", "/status")).health).toBe(true);
});

test("it carries the WebSocket until told to refuse it", async () => {
  const events = await listen({ ...homebox, url: proxy.url });
  await api("POST", "/tags", { name: "Tools" });
  expect(await events.take()).toEqual(["tag.mutation"]);
  const open = new WebSocket(eventsUrl(proxy), { headers: { authorization: homebox.apiKey } });
  await once(open, "open");
  proxy.refuseWebSocket();
  await once(open, "close");
  await expect(listen({ ...homebox, url: proxy.url })).rejects.toThrow("400");
});
