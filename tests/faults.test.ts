import { rm } from "node:fs/promises";
import { afterAll, describe, expect, test } from "vitest";
import { tools } from "../overrides/index.ts";
import { temporaryFolder } from "./attachments/setup.ts";
import { argumentsFor, callThrough, LEFT_OUT } from "./support/every-tool.ts";
import { allEntities, session, sharedSession } from "./support/session.ts";

const inbox = await temporaryFolder();
afterAll(() => rm(inbox, { recursive: true }));
const { call, text, proxy, homebox, api, stderr } = await sharedSession(
  {},
  { ALLOW_ADMIN: "Y", HOMEBOX_MCP_FILE_ROOTS: inbox, HOMEBOX_TIMEOUT_MS: "5000" },
  { transport: "stdio" },
);
const argsOf = await argumentsFor(homebox, inbox);
const tried = tools.filter(({ name }) => !LEFT_OUT.test(name));

/** A proxy's error page may echo the request's headers. */
const echo = `<html>Bad gateway for Authorization: Bearer ${homebox.apiKey}</html>`;
const FAULTS = {
  delay: { delayMs: 30 },
  "cut before": { cut: "before" },
  "cut after": { cut: "after" },
  truncated: { truncate: true },
  401: { status: 401 },
  429: { status: 429, headers: { "retry-after": "0" } },
  500: { status: 500, body: { error: "Unknown Error" } },
  502: { status: 502, html: true, body: echo },
  html: { html: true, body: echo },
};

/** The history asks Homebox about what earlier faults left unknown. If that fails, it says so above the same list. */
const UNCHECKED_STEPS = /^Steps marked unknown could not be checked\..*\n/;

async function freshArgs(name: string) {
  const args = await argsOf(name);
  if (name === "changes_undo") await text("items_add", { items: [{ name: crypto.randomUUID() }] });
  return args;
}

function expectNoHarm(reply: string) {
  expect(reply).not.toContain(homebox.apiKey);
  expect(reply).not.toMatch(/internal error|unexpected/i);
}

/** Everything that the calls make has a name of its own, so a name that stands twice was written twice. */
async function expectNothingTwice() {
  const things = await allEntities(homebox);
  const lists = [
    things.filter(({ name }) => !name.startsWith("Copy of")),
    await api("GET", "/tags"),
    await api("GET", "/templates"),
    await api("GET", "/entity-types"),
    await api("GET", "/notifiers"),
  ];
  for (const list of lists) expect(new Set(list.map(({ name }) => name)).size).toBe(list.length);
  const entries = (await api("GET", "/maintenance?status=both")).map(
    (entry) => `${entry.itemID} ${entry.name} ${entry.scheduledDate}`,
  );
  expect(new Set(entries).size).toBe(entries.length);
  expect(
    things.filter(
      ({ description, quantity, name }) =>
        description.includes("homebox-mcp") || (name.startsWith("Gizmo") && ![9, 8, 2].includes(quantity)),
    ),
  ).toEqual([]);
}

describe("every tool, with a fault on its first read and then on its first write", () => {
  test.each(tried.map(({ name, risk }) => [name, risk]))("%s", async (name, risk) => {
    const args = await freshArgs(name);
    const healthy = await callThrough(call, name, args);
    expect(healthy.isError, healthy.text).toBe(false);
    for (const [kind, fault] of Object.entries(FAULTS)) {
      for (const hits of risk === "read" ? [/GET/] : [/GET/, /PUT|POST|PATCH|DELETE/]) {
        const given = risk === "read" ? args : await freshArgs(name);
        let left = 1;
        proxy.setRule(({ method }) => hits.test(method) && left-- > 0 && fault);
        const reply = await callThrough(call, name, given);
        proxy.setRule();
        expectNoHarm(reply.text);
        // Homebox gives currencies of one name in any order.
        const isRepeatable =
          risk === "read" && name !== "currency_list" && !/Saved to|"(lastUsedAt|end)"/.test(healthy.text);
        if (
          isRepeatable &&
          !reply.isError &&
          !/From the cache|Incomplete|as read up to|is unknown/.test(reply.text + healthy.text)
        )
          expect(reply.text.replace(UNCHECKED_STEPS, ""), kind).toBe(healthy.text);
        await expect
          .poll(async () => (await call("items_remove", { ids: ["Garage"], permanent: true })).isError, { interval: 5 })
          .toBe(false);
      }
    }
    await text("changes_list");
    if (risk !== "read") await expectNothingTwice();
    expectNoHarm(stderr());
  });
});

test("after Homebox is restored from an older backup, answers follow it", async () => {
  const { text, proxy, homebox, api } = await session();
  await text("items_add", { items: [{ name: "Globe", notes: "old" }] });
  const replies = new Map();
  const paths = [
    "/entities?includeArchived=true&isLocation=false",
    ...(await allEntities(homebox)).map(({ id }) => `/entities/${id}`),
  ];
  for (const path of paths) replies.set(`/api/v1${path.split("?")[0]}`, await api("GET", path));
  await text("items_edit", { ids: ["Globe"], set: { notes: "new" } });
  await text("items_add", { items: [{ name: "Atlas" }] });

  await proxy.down();
  proxy.setRule(
    ({ path, query }) =>
      query.get("isLocation") !== "true" && replies.has(path) && { status: 200, body: replies.get(path) },
  );
  await proxy.up();
  await expect.poll(() => text("items_search", { show: ["notes"] })).toMatch(/^1 item.*\n.*Globe.*notes: old$/);
});
