import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../support/client.ts";
import { allEntities, named, type Session, session, tokenIn } from "../support/session.ts";
import { ageLocks, skipTime } from "../support/waiting.ts";

const addPegs = {
  items: Array.from({ length: 12 }, (_, n) => ({ name: `Peg ${n}`, parent: "Loft", tags: ["Wooden"] })),
};
const useTwo = { ids: ["Bulbs"], adjustQuantity: -2 };
const pegsIn = async (homebox) => (await allEntities(homebox)).filter(({ name }) => name.startsWith("Peg"));

/** Cancels a call as its nth write reaches the proxy, which passes that write on a moment later. */
async function cancelledAt(nth: number, { client, proxy }: Session, name: string, args) {
  const cancel = new AbortController();
  let writes = 0;
  proxy.setRule(({ method }) => {
    if (method === "GET" || ++writes !== nth) return undefined;
    cancel.abort();
    return { delayMs: 150 };
  });
  await expect(client.callTool({ name, arguments: args }, { signal: cancel.signal })).rejects.toThrow();
}

async function withBulbs(connectOptions?) {
  const opened = await session({}, {}, connectOptions);
  await opened.text("items_add", { items: [{ name: "Bulbs", quantity: 10 }] });
  return { ...opened, left: async () => (await named(opened.homebox, "Bulbs")).quantity };
}

describe("a call repeated after a cancel", () => {
  test("adds the rest, in one change that one undo takes back", async () => {
    const opened = await session();
    await cancelledAt(3, opened, "items_add", addPegs);
    const reply = await opened.text("items_add", addPegs);
    expect(reply).toMatch(/^This repeats a call that was cut short.*\nAdd 12 things: 12 applied/);
    expect((await pegsIn(opened.homebox)).map(({ parent }) => parent.name)).toEqual(Array(12).fill("Loft"));
    await opened.undo(reply);
    expect(await pegsIn(opened.homebox)).toEqual([]);
  });

  test("finishes the job also after a second cancel", async () => {
    const opened = await session();
    await cancelledAt(3, opened, "items_add", addPegs);
    await cancelledAt(8, opened, "items_add", addPegs);
    await opened.text("items_add", addPegs);
    expect(await pegsIn(opened.homebox)).toHaveLength(12);
  });

  test.each([undefined, { transport: "http" }])(
    "takes from a stock once, and a third call is new (%o)",
    async (how) => {
      const opened = await withBulbs(how);
      await cancelledAt(1, opened, "items_edit", useTwo);
      expect(await opened.text("items_edit", { adjustQuantity: -2, ids: ["Bulbs"] })).toContain("repeats a call");
      expect(await opened.left()).toBe(8);
      await opened.text("items_edit", useTwo);
      expect(await opened.left()).toBe(6);
    },
  );

  test("finishes a confirmed plan, though its token is spent", async () => {
    const opened = await session();
    await opened.text("items_add", addPegs);
    const confirm = tokenIn(await opened.text("items_edit", { where: "in:Loft", adjustQuantity: 1 }));
    await cancelledAt(1, opened, "items_edit", { confirm });
    await opened.text("items_edit", { confirm });
    expect((await pegsIn(opened.homebox)).map(({ quantity }) => quantity)).toEqual(Array(12).fill(2));
  });

  test("gets a raw tool's JSON reply", async () => {
    const opened = await withBulbs();
    await cancelledAt(1, opened, "items_create", { name: "Peg" });
    const reply = JSON.parse(await opened.text("items_create", { name: "Peg" }));
    expect(await pegsIn(opened.homebox)).toMatchObject([{ id: reply.id }]);
    expect(reply.repeated).toContain("nothing was done twice");
  });

  test("sends a bare request once, and does not store its body", async () => {
    const opened = await session({}, { ALLOW_ADMIN: "Y" });
    const confirm = tokenIn(await opened.text("users_api_keys_create", { name: "Phone" }));
    await cancelledAt(1, opened, "users_api_keys_create", { confirm });
    await opened.text("changes_list");
    const jobs = readdirSync(opened.dataDir, { recursive: true, encoding: "utf8" }).filter((name) =>
      /jobs.+json/.test(name),
    );
    expect(jobs.map((name) => readFileSync(join(opened.dataDir, name), "utf8"))).toEqual([
      expect.not.stringContaining('"json":'),
    ]);
    expect(await opened.text("users_api_keys_create", { confirm })).toContain("1 of 1 already applied");
    expect((await opened.api("GET", "/users/self/api-keys")).filter(({ name }) => name === "Phone")).toHaveLength(1);
  });

  test("is new after another write", async () => {
    const opened = await withBulbs();
    await cancelledAt(1, opened, "items_edit", useTwo);
    await opened.text("items_edit", { ids: ["Bulbs"], set: { notes: "E27" } });
    await opened.text("items_edit", useTwo);
    expect(await opened.left()).toBe(6);
  });

  test("is new after ten minutes", async () => {
    const opened = await withBulbs();
    await cancelledAt(1, opened, "items_edit", useTwo);
    await expect.poll(() => opened.text("changes_list", { limit: 1 })).toContain("10 → 8");
    skipTime(601_000);
    await opened.text("items_edit", useTwo);
    expect(await opened.left()).toBe(6);
  });
});

test("identical calls that nobody cancelled all count, one after another or at once", async () => {
  const { text, left, proxy } = await withBulbs();
  await text("items_edit", useTwo);
  let second: Promise<string>;
  proxy.setRule(({ method }) => {
    if (method === "PATCH") second ??= text("items_edit", useTwo);
    return method === "PATCH" && { delayMs: 50 };
  });
  await text("items_edit", useTwo);
  await second;
  expect(await left()).toBe(4);
});

test("a call repeated after the server was killed finishes its job", async () => {
  const { settings, proxy, homebox } = await session();
  const env = { ...settings, HOMEBOX_MCP_DATA_DIR: mkdtempSync(join(tmpdir(), "killed-")) };
  onTestFinished(() => rmSync(env.HOMEBOX_MCP_DATA_DIR, { recursive: true, force: true }));
  const doomed = await connect(env, { transport: "stdio" });
  onTestFinished(doomed.close);
  let writes = 0;
  proxy.setRule(({ method }) => void (method === "PUT" && ++writes === 6 && process.kill(doomed.pid, "SIGKILL")));
  await expect(doomed.text("items_add", addPegs)).rejects.toThrow();
  ageLocks(env.HOMEBOX_MCP_DATA_DIR);
  const next = await connect(env);
  onTestFinished(next.close);
  expect(await next.text("items_add", addPegs)).toContain("already added");
  expect(await pegsIn(homebox)).toHaveLength(12);
});
