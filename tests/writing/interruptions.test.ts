import { EventEmitter, once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { startProxy } from "../support/proxy.ts";
import { allEntities, changeIn, named, type Session, session, tokenIn } from "../support/session.ts";
import { ageLocks } from "../support/waiting.ts";

const pegs = Array.from({ length: 20 }, (_, n) => ({ name: `Peg ${n}`, parent: "Garage" }));
const moveAll = { where: "in:Garage", set: { parent: "Attic" } };
const inAttic = async (homebox) =>
  (await allEntities(homebox))
    .filter(({ parent }) => parent?.name === "Attic")
    .map(({ name }) => name)
    .sort();
const latestChange = async (text) => (await text("changes_list", { limit: 1 })).match(/^[\da-z]{8,9}(?= )/m)[0];
const appliedIn = (history: string) => [...history.matchAll(/^applied: \S+ (.*?) \|/gm)].map(([, name]) => name).sort();

async function spawned({ settings }: Session, dataDir?: string) {
  const server = await connect(
    { ...settings, ...(dataDir && { HOMEBOX_MCP_DATA_DIR: dataDir }) },
    { transport: "stdio" },
  );
  onTestFinished(server.close);
  return server;
}

/** Runs a call in a process that is killed as Homebox gets its nth write, and gives a new server on its data folder. */
async function killedAt(
  nth: number,
  opened: Session,
  work: (server: Awaited<ReturnType<typeof connect>>) => Promise<unknown>,
) {
  const dataDir = mkdtempSync(join(tmpdir(), "killed-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const doomed = await spawned(opened, dataDir);
  let writes = 0;
  await new Promise<void>((resolve, reject) => {
    opened.proxy.setRule(({ method }) => {
      if (method === "GET" || ++writes !== nth) return;
      process.kill(doomed.pid, "SIGKILL");
      resolve();
    });
    work(doomed).then(
      () => reject(new Error("It finished first")),
      () => {},
    );
  });
  await doomed.close();
  ageLocks(dataDir);
  const next = await connect({ ...opened.settings, HOMEBOX_MCP_DATA_DIR: dataDir });
  onTestFinished(next.close);
  return next;
}

test("30 parallel edits from two processes are all kept, and adjustments add up", async () => {
  const opened = await session();
  await opened.text("items_add", { items: [{ name: "Bolts", quantity: 100 }] });
  const servers = [await spawned(opened), await spawned(opened)];
  await Promise.all(
    Array.from({ length: 30 }, (_, n) =>
      servers[n % 2].text("items_edit", {
        ids: ["Bolts"],
        set: { fields: [{ name: `F${n}`, value: n }] },
        adjustQuantity: -2,
      }),
    ),
  );
  expect(await named(opened.homebox, "Bolts")).toMatchObject({ quantity: 40, fields: { length: 30 } });
});

test("two processes cannot put two things into each other", async () => {
  const opened = await session();
  await opened.text("items_add", { items: [{ name: "Van" }, { name: "Bay", isPlace: true }] });
  const servers = [await spawned(opened), await spawned(opened)];
  for (const { text } of servers) await text("items_search");
  const replies = await Promise.all([
    servers[0].call("items_edit", { ids: ["Bay"], set: { parent: "Van" } }),
    servers[1].call("items_edit", { ids: ["Van"], set: { parent: "Bay" } }),
  ]);
  expect(replies.filter(({ isError }) => isError)).toMatchObject([{ text: expect.stringContaining("inside itself") }]);
});

test("a write that times out and lands later is reported as unknown, then found and undone", async () => {
  const { text, call, proxy, homebox } = await session({}, { HOMEBOX_TIMEOUT_MS: "1000" });
  await text("items_add", { items: [{ name: "Bulbs", quantity: 10 }] });
  const gate = new EventEmitter();
  proxy.setRule(async ({ method }) => void (method === "PATCH" && (await once(gate, "open"))));
  const reply = await call("items_edit", { ids: ["Bulbs"], adjustQuantity: -2 });
  expect(reply.text).toContain("UNKNOWN");
  proxy.setRule();
  gate.emit("open");
  await expect.poll(() => text("changes_list", { limit: 1 })).toContain("quantity: 10 → 8");
  await text("changes_undo", { change: changeIn(reply.text) });
  expect((await named(homebox, "Bulbs")).quantity).toBe(10);
});

describe("in the middle of a bulk edit", () => {
  test("the server is killed: the history says what was applied, and undo works", async () => {
    const opened = await session();
    await opened.text("items_add", { items: pegs });
    const next = await killedAt(9, opened, async ({ text }) =>
      text("items_edit", { confirm: tokenIn(await text("items_edit", moveAll)) }),
    );
    const change = await latestChange(next.text);
    const history = await next.text("changes_list", { change });
    expect(history).toContain("interrupted");
    expect(appliedIn(history)).toEqual(await inAttic(opened.homebox));
    expect(appliedIn(history).length).toBeGreaterThanOrEqual(8);
    await next.text("changes_undo", { change });
    expect(await inAttic(opened.homebox)).toEqual([]);
  });

  test("Homebox goes down: the same", async () => {
    const { text, call, proxy, homebox } = await session();
    await text("items_add", { items: pegs });
    const confirm = tokenIn(await text("items_edit", moveAll));
    let writes = 0;
    proxy.setRule(({ method }) =>
      method === "PATCH" && ++writes === 7 ? { cut: "after" } : writes >= 7 && { cut: "before" },
    );
    const reply = await call("items_edit", { confirm });
    expect(reply).toMatchObject({ isError: true, text: expect.stringMatching(/not attempted[\s\S]*UNKNOWN/) });
    proxy.setRule();
    const change = changeIn(reply.text);
    expect(appliedIn(await text("changes_list", { change }))).toEqual(await inAttic(homebox));
    await text("changes_undo", { change });
    expect(await inAttic(homebox)).toEqual([]);
  });

  test("requests fail in two of its batches: both are settled", async () => {
    const { text, call, proxy, homebox } = await session();
    await text("items_add", {
      items: [1, 2, 3].flatMap((copy) => pegs.map((peg) => ({ ...peg, name: `${peg.name}.${copy}` }))),
    });
    const confirm = tokenIn(await text("items_edit", moveAll));
    let writes = 0;
    proxy.setRule(({ method }) => {
      if (method !== "PATCH") return writes >= 55 && { cut: "before" };
      return ++writes === 1 ? { cut: "before" } : writes === 55 ? { cut: "after" } : { delayMs: 80 };
    });
    const change = changeIn((await call("items_edit", { confirm })).text);
    proxy.setRule();
    await text("changes_undo", { change });
    expect(await inAttic(homebox)).toEqual([]);
  });

  test("it is cancelled: progress was reported, and it stops between things", async () => {
    const { text, client, proxy, homebox } = await session();
    await text("items_add", { items: pegs });
    const confirm = tokenIn(await text("items_edit", moveAll));
    proxy.setRule(({ method }) => method === "PATCH" && { delayMs: 200 });
    const cancel = new AbortController();
    const onprogress = ({ total }) => total === 20 && cancel.abort();
    await expect(
      client.callTool({ name: "items_edit", arguments: { confirm } }, { signal: cancel.signal, onprogress }),
    ).rejects.toThrow();
    await expect.poll(() => text("changes_list", { limit: 1 })).toContain("stopped: Cancelled");
    const moved = await inAttic(homebox);
    expect(appliedIn(await text("changes_list", { change: await latestChange(text) }))).toEqual(moved);
    expect(moved.length).toBeLessThan(20);
  });

  test("a thing is edited in Homebox before its turn: that edit stays", async () => {
    const { text, call, proxy, homebox } = await session();
    await text("items_add", { items: pegs });
    const last = await named(homebox, "Peg 19");
    const office = await named(homebox, "Office");
    const confirm = tokenIn(await text("items_edit", moveAll));
    proxy.setRule(
      async ({ method }) =>
        void (method === "PATCH" && (await homebox.api("PATCH", `/entities/${last.id}`, { parentId: office.id }))),
    );
    expect((await call("items_edit", { confirm })).text).toContain(
      "Peg 19 | Left parent alone: it was changed since, to Office",
    );
    expect(await inAttic(homebox)).toHaveLength(19);
  });
});

test("independent things are written side by side, and undone", async () => {
  const homebox = await startHomebox();
  const seen = { now: 0, most: 0 };
  const proxy = await startProxy(homebox.url);
  proxy.setRule(async ({ method }) => {
    if (method === "PATCH") seen.most = Math.max(seen.most, ++seen.now);
    await new Promise((resolve) => setTimeout(resolve, 20));
    if (method === "PATCH") seen.now--;
  });
  const server = await connect({ ...homebox.env, HOMEBOX_URL: proxy.url, READONLY: "N" });
  onTestFinished(() => server.close().then(proxy.close).then(homebox.close));
  await server.text("items_add", { items: pegs });
  const reply = await server.text("items_edit", { confirm: tokenIn(await server.text("items_edit", moveAll)) });
  expect(await inAttic(homebox)).toHaveLength(20);
  expect(seen.most).toBeGreaterThan(1);
  await server.text("changes_undo", { change: changeIn(reply) });
  expect(await inAttic(homebox)).toEqual([]);
  expect(
    new Set((await allEntities(homebox)).filter(({ name }) => /^Peg/.test(name)).map(({ assetId }) => assetId)).size,
  ).toBe(20);
});

describe("a create", () => {
  const vase = { items: [{ name: "Vase", serialNumber: "V1", description: "Blue" }] };
  const vases = async (homebox) => (await allEntities(homebox)).filter(({ name }) => name === "Vase");

  test.each([/POST .*entities$/, /PUT /])("whose reply to %s was lost is made once, whole", async (request) => {
    const { text, proxy, homebox } = await session();
    proxy.failNext(request, { cut: "after" });
    await text("items_add", vase);
    expect(await named(homebox, "Vase")).toMatchObject({ serialNumber: "V1", description: "Blue", quantity: 1 });
  });

  test("whose second request fails leaves nothing half made", async () => {
    const { call, proxy, homebox } = await session();
    proxy.failNext(/PUT /, { status: 500 });
    expect((await call("items_add", vase)).text).toContain("FAILED: Vase");
    expect(await vases(homebox)).toEqual([]);
  });

  test("that is asked for again after an outage is not made twice", async () => {
    const { text, call, proxy, homebox } = await session();
    let isDown = false;
    proxy.setRule(({ method }) => {
      const fault = isDown ? { cut: "before" } : method === "PUT" && { cut: "after" };
      isDown ||= method === "PUT";
      return fault;
    });
    expect((await call("items_add", vase)).text).toContain("UNKNOWN");
    proxy.setRule();
    expect(await text("items_add", vase)).toContain("already added");
    expect(await vases(homebox)).toHaveLength(1);
  });

  test("cut off by a crash is cleared away", async () => {
    const opened = await session();
    await opened.text("items_add", { items: [{ name: "First" }] });
    const next = await killedAt(1, opened, ({ text }) => text("items_add", vase));
    await expect.poll(() => vases(opened.homebox)).toHaveLength(1);
    expect(await next.text("changes_list")).toContain("1 failed");
    expect(await vases(opened.homebox)).toEqual([]);
  });
});

test("if the journal cannot be written, nothing is sent", async () => {
  const { text, call, dataDir, writes } = await session();
  await text("items_add", { items: [{ name: "Jar" }] });
  const pending = join(
    dataDir,
    readdirSync(dataDir, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith("pending")),
  );
  rmSync(pending, { recursive: true });
  writeFileSync(pending, "");
  const count = writes().length;
  expect((await call("items_edit", { ids: ["Jar"], set: { notes: "x" } })).text).toContain(
    "journal in the data folder cannot be written",
  );
  expect(writes()).toHaveLength(count);
});
