import { once } from "node:events";
import { test as base, describe, expect, vi } from "vitest";
import WebSocket from "ws";
import { apiFor, startHomebox, type TestHomebox, upload } from "../support/homebox.ts";
import { eventsUrl, listen } from "./events.ts";
import { exchange } from "./exchange.ts";

const test = base.extend<{ homebox: TestHomebox }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async homebox({}, use) {
    const homebox = await startHomebox();
    await use(homebox);
    await homebox.close();
  },
});

describe("events", () => {
  test("entities, types and tags raise one; maintenance, files and a failed PUT do not", async ({ homebox }) => {
    const { api } = homebox;
    const events = await listen(homebox);
    const { id } = await api("POST", "/entities", { name: "Drill" });
    await api("PATCH", `/entities/${id}`, { quantity: 2 });
    await api("PUT", `/entities/${id}`, { name: "Driver" });
    await api("POST", "/entity-types", { name: "Tool" });
    expect(await events.take()).toEqual(Array(4).fill("entity.mutation"));

    const tag = await api("POST", "/tags", { name: "Tools" });
    await api("PUT", `/tags/${tag.id}`, { name: "Kit" });
    await api("DELETE", `/tags/${tag.id}`);
    expect(await events.take()).toEqual(Array(3).fill("tag.mutation"));

    await api("POST", `/entities/${id}/maintenance`, { name: "Oil", completedDate: "2025-01-01" });
    await api("POST", `/entities/${id}/attachments`, upload("manual.txt", "words"));
    await expect(api("PUT", `/entities/${id}`, { name: "Half", fields: [{ name: "No type" }] })).rejects.toThrow("500");
    await api("POST", "/actions/ensure-asset-ids");
    expect(await events.take()).toEqual([]);

    await api("DELETE", `/entities/${id}`);
    expect(await events.take()).toEqual(["entity.mutation"]);
    events.close();
  });

  test("they reach only the collection's own listeners", async ({ homebox }) => {
    const cabin = { "x-tenant": (await homebox.api("POST", "/groups", { name: "Cabin" })).id };
    const atHome = await listen(homebox);
    const atCabin = await listen(homebox, cabin);
    await homebox.api("POST", "/entities", { name: "Axe" }, cabin);
    expect([await atHome.take(), await atCabin.take()]).toEqual([[], ["entity.mutation"]]);
    atHome.close();
    atCabin.close();
  });

  test("an API key is taken in the header only; a session token also as a protocol", async ({ homebox }) => {
    for (const socket of [
      () => new WebSocket(eventsUrl(homebox)),
      () => new WebSocket(eventsUrl(homebox), ["hb-auth", homebox.apiKey]),
    ]) {
      await expect(once(socket(), "open")).rejects.toThrow("401");
    }
    const { token } = await homebox.api("POST", "/users/login", {
      username: homebox.username,
      password: homebox.password,
    });
    const socket = new WebSocket(eventsUrl(homebox), ["hb-auth", token.replace("Bearer ", "")]);
    await once(socket, "open");
    expect(socket.protocol).toBe("hb-auth");
    socket.terminate();
  });

  test("a ping comes within ten seconds or so", async ({ homebox, onTestFinished }) => {
    if (!homebox.real) vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const socket = new WebSocket(eventsUrl(homebox), { headers: { authorization: homebox.apiKey } });
    if (!homebox.real) socket.on("open", () => vi.advanceTimersByTime(10_000));
    expect(JSON.parse((await once(socket, "message"))[0])).toEqual({ event: "ping" });
    socket.terminate();
  });
});

describe("entities", () => {
  test("parallel creates share asset IDs", async ({ homebox: { api } }) => {
    await api("POST", "/entities", { name: "First" });
    await Promise.all(Array.from({ length: 20 }, () => api("GET", "/tags")));
    const made = await Promise.all(Array.from({ length: 20 }, () => api("POST", "/entities", { name: "Screw" })));
    expect(new Set(made.map(({ assetId }) => assetId)).size).toBeLessThan(20);
  });

  test("stamps are finer than a millisecond, and the latest edit is listed first", async ({ homebox: { api } }) => {
    const first = await api("POST", "/entities", { name: "First" });
    const second = await api("POST", "/entities", { name: "Second" });
    const { updatedAt } = await api("PATCH", `/entities/${first.id}`, {});
    expect([first.updatedAt, second.updatedAt, updatedAt].join()).toMatch(/\.\d{4,9}Z/);
    expect((await api("GET", "/entities?orderBy=updatedAt&pageSize=1")).items).toMatchObject([
      { id: first.id, updatedAt },
    ]);
  });

  test("the upload cap is on the whole request, a megabyte above the setting", async ({ homebox: { api } }) => {
    const { id } = await api("POST", "/entities", { name: "Drill" });
    const { attachments } = await api(
      "POST",
      `/entities/${id}/attachments`,
      upload("big", Buffer.alloc(10.5 * 2 ** 20)),
    );
    expect(attachments).toMatchObject([{ mimeType: "application/octet-stream" }]);
  });

  test("a thumbnail is a WebP file", async ({ homebox }) => {
    const { id } = await homebox.api("POST", "/entities", { name: "Drill" });
    const label = await exchange(homebox, { method: "GET", path: `/api/v1/labelmaker/entity/${id}` });
    expect(label.contentType).toBe("image/png");
    await homebox.api(
      "POST",
      `/entities/${id}/attachments`,
      upload("a.png", Buffer.from(`${label.responseBase64}`, "base64")),
    );
    const thumbnailId = async () => (await homebox.api("GET", "/entities")).items[0].thumbnailId;
    await expect.poll(thumbnailId).toBeDefined();
    const path = `/api/v1/entities/${id}/attachments/${await thumbnailId()}`;
    expect((await exchange(homebox, { method: "GET", path })).contentType).toBe("image/webp");
  });

  test("a wipe takes the places too, whatever it is asked", async ({ homebox: { api } }) => {
    await api("POST", "/entities", { name: "Drill" });
    expect(await api("POST", "/actions/wipe-inventory", { wipeLocations: false })).toEqual({ completed: 9 });
    expect(await api("GET", "/groups/statistics")).toMatchObject({ totalItems: 0, totalLocations: 0, totalTags: 6 });
    expect(await api("POST", "/actions/wipe-inventory", { wipeTags: true })).toEqual({ completed: 6 });
  });

  test("import refs are given once", async ({ homebox: { api } }) => {
    expect(await api("POST", "/actions/ensure-import-refs")).toEqual({ completed: 8 });
    expect(await api("POST", "/actions/ensure-import-refs")).toEqual({ completed: 0 });
    expect(await api("GET", "/entities/export")).toMatch(/\n[\da-f]{8},.*,Garage,/);
  });
});

describe("people", () => {
  test("an invited person shares the collection, cannot wipe it, and is removed with an error", async ({ homebox }) => {
    const partner = await homebox.addUser({ join: true });
    const stranger = await homebox.addUser();
    const { id } = await homebox.api("POST", "/entities", { name: "Drill" });
    expect((await partner.api("GET", `/entities/${id}`)).name).toBe("Drill");
    await expect(stranger.api("GET", `/entities/${id}`)).rejects.toThrow("404");
    await expect(partner.api("POST", "/actions/wipe-inventory")).rejects.toThrow("403");

    const members = await homebox.api("GET", "/groups/members");
    const member = members.find(({ email }) => email === partner.username);
    expect([members.length, Object.keys(member).sort()]).toEqual([2, ["email", "id", "name"]]);
    await expect(homebox.api("DELETE", `/groups/members/${member.id}`)).rejects.toThrow("500");
    expect(await homebox.api("GET", "/groups/members")).toHaveLength(1);
    await expect(partner.api("GET", "/entities")).rejects.toThrow("403");
  });

  test("an invitation is accepted by its token, and withdrawn by its id", async ({ homebox }) => {
    const guest = await homebox.addUser();
    const home = await homebox.api("GET", "/groups");
    await expect(homebox.api("POST", "/groups/invitations", {})).rejects.toThrow(/422.*Uses.*required/);
    const { id, token } = await homebox.api("POST", "/groups/invitations", { uses: 2 });
    expect(await guest.api("POST", `/groups/invitations/${token}`)).toEqual({ id: home.id, name: home.name });
    await expect(guest.api("POST", `/groups/invitations/${token}`)).rejects.toThrow("500");
    expect(await guest.api("GET", "/groups/all")).toHaveLength(2);
    expect(await homebox.api("GET", "/groups/invitations")).toMatchObject([{ id, uses: 1, group: home }]);
    await homebox.api("DELETE", `/groups/invitations/${id}`);
    await expect(homebox.api("DELETE", `/groups/invitations/${id}`)).rejects.toThrow("404");
  });

  test("a new password ends the sessions and keeps the API keys", async ({ homebox }) => {
    const { api, username, password } = homebox;
    const session = apiFor(homebox.url, (await api("POST", "/users/login", { username, password })).token);
    await api("PUT", "/users/self/change-password", { current: password, new: "another password" });
    await expect(session("GET", "/groups")).rejects.toThrow("401");
    const again = await api("POST", "/users/login", { username: username.toUpperCase(), password: "another password" });
    expect(again.token).toMatch(/^Bearer /);
  });

  test("a profile, its settings and its keys can be changed, and the account deleted", async ({ homebox }) => {
    const { api, username } = homebox;
    expect((await api("PUT", "/users/self", { name: "Renamed", email: username })).item.name).toBe("Renamed");
    await expect(api("PUT", "/users/self", { name: "No email" })).rejects.toThrow("500");
    await api("PUT", "/users/self/settings", { theme: "dark" });
    expect(await api("PUT", "/users/self/settings", { rows: 5 })).toEqual({ item: { rows: 5 } });
    const { token, ...key } = await api("POST", "/users/self/api-keys", { name: "second" });
    expect(await api("GET", "/users/self/api-keys")).toEqual([
      key,
      expect.objectContaining({ lastUsedAt: expect.any(String) }),
    ]);
    await api("DELETE", "/users/self");
    await expect(api("GET", "/users/self")).rejects.toThrow("401");
  });
});

describe("the rest", () => {
  test("a collection takes a known currency only", async ({ homebox: { api } }) => {
    expect(await api("PUT", "/groups", { name: "Flat", currency: "eur" })).toMatchObject({
      name: "Flat",
      currency: "EUR",
    });
    await expect(api("PUT", "/groups", { name: "Flat" })).rejects.toThrow(/422.*currency '' is not supported/);
    expect(await api("GET", "/currencies")).toContainEqual(expect.objectContaining({ code: "JPY", decimals: 0 }));
  });

  test("a notifier shows its URL, and keeps it through a PUT without one", async ({ homebox: { api } }) => {
    const url = "ntfy://ntfy.example/topic";
    await expect(api("POST", "/notifiers", { name: "Phone", url: "mailto:x" })).rejects.toThrow(/422.*'URL'.*shoutrrr/);
    const { id } = await api("POST", "/notifiers", { name: "Phone", url });
    await api("PUT", `/notifiers/${id}`, { name: "Tablet" });
    expect(await api("GET", "/notifiers")).toMatchObject([{ id, name: "Tablet", isActive: false, url }]);
    await api("DELETE", `/notifiers/${id}`);
    expect(await api("GET", "/notifiers")).toEqual([]);
  });

  test("a backup is a job that ends in a zip file, and only an empty collection takes one", async ({
    homebox,
    skip,
  }) => {
    const { api } = homebox;
    const { response: job } = await exchange(homebox, { method: "POST", path: "/api/v1/group/exports" });
    skip(/Topic has been Shutdown/.test(job.error), "Homebox v0.26.2 makes only one backup between restarts");
    expect(job).toMatchObject({ kind: "export", status: "pending", progress: 0 });
    await expect
      .poll(() => api("GET", `/group/exports/${job.id}`))
      .toMatchObject({ status: "completed", progress: 100 });
    expect(await api("GET", `/group/exports/${job.id}/download`)).toMatch(/^PK/);
    await api("DELETE", `/group/exports/${job.id}`);
    expect(await api("GET", "/group/exports")).toEqual({ items: [] });
    await api("POST", "/entities", { name: "Drill" });
    await expect(api("POST", "/group/import", upload("backup.zip", "PK"))).rejects.toThrow("409");
  });

  test.for([
    ["GET /items", 404, "text/plain"],
    ["PATCH /tags", 405, undefined],
    ["GET /tags/", 200, "application/json"],
    ["GET /entities/tree?other=1", 500, "application/json"],
    ["GET /products/search-from-barcode", 422, "application/json"],
    ["GET /qrcode", 422, "application/json"],
    ["GET /qrcode?data=words", 200, "image/jpeg"],
    ["GET /labelmaker/asset/000-009", 404, "application/json"],
    ["GET /ws/events", 400, "text/plain"],
  ] as const)("%s answers %i", async ([route, status, type], { homebox }) => {
    const [method, path] = route.split(" ");
    const answer = await exchange(homebox, { method, path: `/api/v1${path}` });
    expect([answer.status, answer.contentType?.split(";")[0]]).toEqual([status, type]);
  });
});
