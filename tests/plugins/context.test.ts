import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { root } from "../support/build.ts";
import { startHomebox } from "../support/homebox.ts";
import { eventually } from "../support/waiting.ts";
import { plugin, serve } from "./setup.ts";

const homebox = await startHomebox({ household: true });
afterAll(() => homebox.close());

/** Runs the body that it is sent, so that one server can try many. */
const runner = (name: string, readOnly: boolean) =>
  plugin(
    name,
    'return JSON.stringify(await eval("async ({ inventory, changes, call, signal }) => {" + args.body + "}")(context))',
    `readOnly: ${readOnly}, inputSchema: { type: "object", properties: { body: { type: "string" } } }`,
  );

async function start(env = {}, options = {}) {
  const files = { "reader.js": runner("reader", true), "writer.js": runner("writer", false) };
  const server = await serve(files, { ...homebox.env, READONLY: "N", ...env }, options);
  return {
    ...server,
    read: (body: string) => server.json("reader", { body }),
    refusal: async (tool: string, body: string) => {
      const { isError, text } = await server.call(tool, { body });
      expect(isError, text).toBe(true);
      return text;
    },
  };
}

const shared = await start({}, { atEnd: afterAll });
const changeIn = (text: string) => /changes_undo change="(\w+)"/.exec(text)?.[1];
const named = async (name: string) => (await homebox.api("GET", `/entities?q=${name}`)).items;

test("the inventory selects, searches and gets", async () => {
  const { read, refusal, status } = shared;
  expect(await read('return (await inventory.select("tag:Outdoors name:stove")).map((i) => i.name)')).toEqual([
    "Coleman 2-burner stove",
  ]);
  expect(await read('return (await inventory.search("colemann", "name:tent")).map((i) => i.name)')).toEqual([
    "Coleman 6 person tent",
  ]);
  expect(await read('return inventory.get("headlamp")')).toMatchObject({
    name: "Headlamp",
    quantity: 3,
    path: "Basement/Storage Room/Shelf 1/Green Tote",
    label: expect.stringMatching(/^\d{3}-\d{3} Headlamp \| Basement\//),
    tags: expect.arrayContaining(["Camping"]),
  });
  expect(await read("return inventory.currency()")).toBe("USD");
  const entries = await homebox.api("GET", "/maintenance?status=both");
  expect(await read("return (await inventory.maintenance()).length")).toBe(entries.length);
  expect(await read('return call("items_search", { q: "headlamp" })')).toMatch(/^1 item/);
  expect(await refusal("reader", 'await inventory.select("in:Garrage")')).toContain('Did you mean "Garage"');
  expect(await refusal("reader", "await inventory.get({})")).toContain("reference must be text");
  expect(await status("reader.js")).not.toHaveProperty("problem");
});

test("a change can be undone, even one that the plug-in hides, forgets to await or fails after", async () => {
  const { call, text } = shared;
  const endings = ['await adding; return "quiet"', 'return "hasty"', "await adding; null.x", "process.exit(1)"];
  for (const ending of endings) {
    const body = `const adding = changes.add([{ name: "Awning", parent: "Shed" }]);
      await new Promise((next) => setTimeout(next, 1)); ${ending}`;
    const change = changeIn((await call("writer", { body })).text);
    expect(await named("Awning")).toHaveLength(1);
    await text("changes_undo", { change });
    expect(await named("Awning")).toHaveLength(0);
  }
});

test("an edit by filter previews first", async () => {
  const { text, json } = shared;
  const preview = await json("writer", {
    body: 'return changes.edit({ where: "name:Headlamp", set: { quantity: 9 } })',
  });
  expect((await named("Headlamp"))[0].quantity).toBe(3);
  const report = await text("items_edit", { confirm: /confirm="(.+)"/.exec(preview)?.[1] });
  expect((await named("Headlamp"))[0].quantity).toBe(9);
  await text("writer", { body: `return changes.undo("${changeIn(report)}")` });
  expect((await named("Headlamp"))[0].quantity).toBe(3);
});

test("a read-only plug-in cannot write by any way through its context", async () => {
  const { refusal } = shared;
  const add = '{ items: [{ name: "Smuggled" }] }';
  for (const body of [
    'await changes.add([{ name: "Smuggled" }])',
    'await changes.edit({ confirm: "token" })',
    'await call("tags_create", { name: "Smuggled" })',
  ]) {
    expect(await refusal("reader", body)).toContain("says readOnly: true");
  }
  for (const body of [
    `await call("tools_write", { name: "items_add", arguments: ${add} })`,
    `await call("tools_read", { name: "items_add", arguments: ${add} })`,
    `await call("writer", { body: 'await call("items_add", ${add})' })`,
  ]) {
    expect(await refusal("reader", body)).toContain("A plug-in cannot call");
  }
  expect(await named("Smuggled")).toEqual([]);
});

test("a plug-in has its caller's rights and no more", async () => {
  expect(await shared.listed("writer")).toMatchObject({
    description: "[write] A test.",
    annotations: { readOnlyHint: false, destructiveHint: true },
  });
  expect(await shared.refusal("writer", 'await call("users_self_update", {})')).toContain("ALLOW_ADMIN=Y");
  const locked = await start({ READONLY: "Y" });
  expect(await locked.listed("writer")).toBeUndefined();
  expect(await locked.refusal("writer", "return 1")).toContain("this connection is read-only");
  expect(await locked.read("return 1")).toBe(1);
});

test("a context ends with its call, and a loop over it is stopped", async () => {
  const { read, refusal } = shared;
  await read("globalThis.kept = inventory; return 1");
  expect(await refusal("reader", "await kept.select()")).toContain("after its call had ended");
  expect(await refusal("reader", "while (true) await inventory.currency()")).toContain("over 1000 times");
});

test("a cancelled call hears of it, and can write no more", async () => {
  const { client, folder, read } = shared;
  const cancel = new AbortController();
  const body = `const { writeFileSync } = process.getBuiltinModule("fs"); writeFileSync("started.txt", "");
    await new Promise((next) => signal.addEventListener("abort", next));
    await changes.add([{ name: "Latecomer" }]).catch(() => writeFileSync("refused.txt", ""));`;
  const running = client.callTool({ name: "writer", arguments: { body } }, { signal: cancel.signal }).catch(() => {});
  await eventually(() => folder.remove("started.txt"));
  cancel.abort();
  await running;
  await eventually(() => folder.remove("refused.txt"));
  expect(await read('return inventory.select("name:Latecomer")')).toEqual([]);
});

test("an answer from the cache says so, and no write may follow it", async () => {
  const own = await startHomebox({ household: true, standIn: true });
  const { read, text, refusal } = await start(own.env);
  await read("return (await inventory.select()).length");
  await own.close();
  const body = "return (await inventory.select()).length";
  await eventually(async () => expect(await text("reader", { body })).toMatch(/^\d+\nFrom the cache/));
  const edit = "const [{ id }] = await inventory.select(); await changes.remove({ ids: [id] })";
  expect(await refusal("writer", edit)).toContain("stale or incomplete");
});

test("the examples do what they say", async () => {
  const { text, call } = await start({ HOMEBOX_MCP_TOOLS_DIR: join(root, "examples") });
  const [count, ...stops] = (await text("packing_list", { tag: "camping", packedIn: "Green Tote" })).split("\n");
  expect([count, stops]).toEqual(["4 of 6 still to pack.", [expect.stringMatching(/Shelf 1: .*2 × Sleeping bag/)]]);
  expect((await call("use_up", { supply: "batteries" })).text).toContain("Which one?");
  expect((await call("use_up", { supply: "AA batteries", amount: 25 })).text).toContain("there are only 24");
  const reply = await text("use_up", { supply: "AA batteries", amount: 24 });
  expect(reply).toContain("AA batteries | Kitchen/Junk Drawer | 0 left. Time to buy more.");
  await text("changes_undo", { change: changeIn(reply) });
  expect(await text("use_up", { supply: "AA batteries" })).toContain("23 left.\n");
});
