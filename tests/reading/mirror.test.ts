import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../support/client.ts";
import { isRecordRead, restarted } from "../support/restart.ts";
import { named, session } from "../support/session.ts";

const household = {
  currency: "USD",
  locations: ["Loft", "Loft/Chest", "Porch"],
  tags: [{ name: "Wool" }],
  items: ["Blanket", "Scarf", "Lamp", "Kettle", "Stool", "Broom"].map((name) => ({
    ref: name,
    name,
    location: "Loft/Chest",
    tags: name === "Scarf" ? ["Wool"] : [],
    serialNumber: `S-${name}`,
  })),
};

describe.each([true, false])("with the WebSocket: %s", (hasSocket) => {
  test("an edit, move, rename or delete in Homebox shows a second later", async () => {
    const { text, api, homebox, proxy } = await session({ household });
    proxy.refuseWebSocket(!hasSocket);
    const { refs } = homebox;
    await text("items_search", { q: "blanket" });

    await homebox.edit(refs.Blanket, { notes: "mothballs" });
    await api("PATCH", `/entities/${refs.Lamp}`, { parentId: (await named(homebox, "Porch")).id });
    await homebox.edit((await named(homebox, "Chest")).id, { name: "Trunk" });
    const tag = (await api("GET", "/tags")).find(({ name }) => name === "Wool");
    await api("PUT", `/tags/${tag.id}`, { ...tag, name: "Cashmere" });
    await api("DELETE", `/entities/${refs.Kettle}`);
    await api("POST", "/entities", { name: "Teapot", quantity: 1 });
    await sleep(1000);
    expect(await text("items_search", { q: "mothballs" })).toContain("Blanket | Loft/Trunk");
    expect(await text("items_search", { q: "lamp" })).toContain("Lamp | Porch");
    expect(await text("items_search", { q: "cashmere trunk" })).toMatch(/^1 item.*\n.*Scarf/);
    expect(await text("items_search", { q: "kettle" })).toMatch(/^No match/);
    expect(await text("items_search", { q: "teapot" })).toMatch(/^1 item/);

    await api("DELETE", `/entities/${(await named(homebox, "Trunk")).id}`);
    await api("DELETE", `/tags/${tag.id}`);
    await sleep(1000);
    expect(await text("items_search", { q: "scarf", show: ["tag"] })).toMatch(/Scarf \| no place$/);
  });
});

test("an edit behind one of ours is not taken for our own event", async () => {
  const { text, homebox } = await session({ household });
  await text("items_search", { q: "blanket" });
  await Promise.all([
    homebox.edit(homebox.refs.Stool, { notes: "wobbly" }),
    text("items_edit", { ids: ["Broom"], set: { notes: "bald" } }),
  ]);
  await sleep(1000);
  expect(await text("items_search", { where: "notes:wobbly OR notes:bald" })).toMatch(/^2 items/);
});

test("a record caught before its custom fields were written is read again", async () => {
  const { text, api, homebox, proxy } = await session({ household });
  await text("items_search", { q: "blanket" });
  const id = homebox.refs.Lamp;
  let isCaught = false;
  proxy.setRule(async (request) => {
    if (isCaught || !request.path.endsWith(id)) return;
    const record = await api("GET", `/entities/${id}`);
    isCaught = record.fields.length > 0;
    return isCaught && { status: 200, body: { ...record, fields: [] } };
  });
  await homebox.edit(id, { fields: [{ name: "Bulb", type: "text", textValue: "halogen" }] });
  await expect.poll(() => text("items_search", { q: "halogen" })).toMatch(/^1 item/);
  expect(isCaught).toBe(true);
});

test("a restart reads only what changed", async () => {
  // A record under two seconds old is read again anyway. The stand-in shares our clock, so its records are backdated.
  vi.setSystemTime(Date.now() - 60_000);
  const first = await session({ household }).finally(() => vi.useRealTimers());
  if (first.homebox.real) await sleep(3000);
  const after = await restarted(first, {}, async () => {
    await first.homebox.edit(first.homebox.refs.Lamp, { notes: "rewired" });
    first.proxy.requests.length = 0;
  });
  expect(await after.text("items_search", { q: "rewired" })).toMatch(/^1 item/);
  expect(new Set(first.proxy.requests.filter(isRecordRead).map(({ path }) => path)).size).toBe(1);
});

test("a damaged cache is ignored, also when it is still JSON", async () => {
  const after = await restarted(await session({ household }), {}, async (dataDir) => {
    const file = readdirSync(dataDir, { recursive: true, encoding: "utf8" }).find((name) =>
      /mirror-\w+\.jsonl$/.test(name),
    );
    writeFileSync(join(dataDir, file), readFileSync(join(dataDir, file), "utf8").replace("S-Lamp", "S-Limp"));
  });
  expect(await after.text("items_search", { where: "serial:S-Lamp" })).toMatch(/^1 item/);
});

test("with Homebox down, the cache answers and gives its age, and nothing is written", async () => {
  const first = await session({ household });
  const after = await restarted(first, {}, () => first.proxy.down());
  expect(await after.text("items_search", { q: "S-Lamp" })).toMatch(
    /From the cache, \d+ seconds? old. Cannot reach[\s\S]*Lamp/,
  );
  expect(await after.text("items_get", { id: "Lamp" })).toContain("From the cache");
  expect((await after.call("items_edit", { ids: ["Lamp"], set: { notes: "x" } })).text).toContain(
    "Cannot reach Homebox",
  );
  await first.proxy.up();
  await expect.poll(() => after.text("items_search", { q: "lamp" })).not.toContain("From the cache");
});

test("with the key refused, the cache answers nothing", async () => {
  const first = await session({ household });
  const after = await restarted(first, {}, async () => {
    const [key] = await first.api("GET", "/users/self/api-keys");
    await first.api("DELETE", `/users/self/api-keys/${key.id}`);
  });
  expect(await after.call("items_search", { q: "lamp" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("refused the API key"),
  });
});

test("once the key is seen to be revoked, a running server answers nothing either", async () => {
  const { text, call, api } = await session({ household });
  await text("items_search", { q: "lamp" });
  await api("DELETE", `/users/self/api-keys/${(await api("GET", "/users/self/api-keys"))[0].id}`);
  for (const tool of ["tags_list", "items_search"]) expect((await call(tool)).text).toContain("refused the API key");
});

test("while records cannot be read, a question that needs them is refused, and where drives no write", async () => {
  const { homebox, proxy, settings } = await session({ household });
  proxy.setRule((request) => isRecordRead(request) && { status: 500 });
  const { text, call, close } = await connect(settings);
  onTestFinished(close);
  const refusal = { isError: true, text: expect.stringMatching(/\d+ of \d+ records are not read yet.*500/) };
  expect(await call("items_search", { q: "lamp" })).toMatchObject(refusal);
  expect(await call("items_edit", { where: "no:serial", set: { notes: "x" } })).toMatchObject(refusal);
  expect(await text("locations_list")).toContain("Porch");
  proxy.setRule();
  expect(await text("items_search", { q: "S-Lamp" })).toMatch(/^1 item/);
  expect((await named(homebox, "Lamp")).notes).toBe("");
});

test("a collection larger than one page is listed whole", async () => {
  const { text } = await session({ total: 2600, standIn: true });
  expect(
    await text("items_list", {
      pageSize: 1,
      deepSearch: { includeArchived: true, filters: [{ field: "quantity", operator: "gte", value: 0 }] },
    }),
  ).toContain('"total":2600');
});
