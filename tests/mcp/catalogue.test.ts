import { describe, expect, test } from "vitest";
import { z } from "zod";
import { scalar, unlisted } from "../../overrides/shared/arguments.ts";
import { Failure } from "../../src/base/failure.ts";
import { MAX_REPLY_CHARACTERS } from "../../src/mcp/cap.ts";
import { rising } from "../../src/mcp/progress.ts";
import { serve, serveAndConnect, tool } from "./fixture.ts";

const gizmos = [
  tool("gizmo_list", undefined, { listed: true }),
  tool("gizmo_get", undefined, {
    description: "Polish level of a gizmo.",
    input: z.object({ id: scalar.nullable().optional(), rare: unlisted(z.string()) }),
  }),
  tool("gizmo_create", undefined, { risk: "write", listed: true }),
  tool("gizmo_delete", undefined, { risk: "destructive" }),
  tool("gizmo_wipe", undefined, { risk: "admin" }),
];

async function listed(client) {
  const { tools } = await client.listTools();
  return tools.filter(({ name }) => name.startsWith("gizmo"));
}

describe("permissions", () => {
  const reads = ["gizmo_list", "gizmo_get"];
  const writes = [...reads, "gizmo_create", "gizmo_delete"];
  test.each([
    [{}, reads],
    [{ ALLOW_ADMIN: "Y" }, reads],
    [{ READONLY: "N" }, writes],
    [{ READONLY: "no", ALLOW_ADMIN: "true" }, [...writes, "gizmo_wipe"]],
  ])("%j decides alike what is listed, found and callable", async (env, allowed) => {
    const { client, call, text } = await serveAndConnect(gizmos, { ...env, TOOLSETS: "all" });
    expect((await listed(client)).map(({ name }) => name)).toEqual(allowed);
    for (const { name } of gizmos) {
      const open = allowed.includes(name);
      expect((await text("tools_search", { q: "gizmo" })).includes(name)).toBe(open);
      expect((await text("tools_search", { q: name })).includes(name)).toBe(open);
      expect((await call(name)).isError).toBe(!open);
      expect((await call("tools_write", { name })).isError).toBe(!open || allowed === reads);
      expect((await call("tools_read", { name })).isError).toBe(!reads.includes(name));
    }
  });

  test("a refusal names the setting, and tools_read cannot be talked into a write", async () => {
    expect((await (await serveAndConnect(gizmos)).call("gizmo_create")).text).toContain("READONLY=N");
    const { call } = await serveAndConnect(gizmos, { READONLY: "N" });
    expect((await call("gizmo_wipe")).text).toContain("ALLOW_ADMIN=Y");
    const nested = await call("tools_read", { name: "tools_write", arguments: { name: "gizmo_delete" } });
    expect(nested).toMatchObject({ isError: true, text: expect.stringContaining("tools_read only reads") });
  });
});

describe("listing and finding", () => {
  test("an unlisted tool is found with its whole schema, and called by name", async () => {
    const { client, text } = await serveAndConnect(gizmos);
    expect((await listed(client)).map(({ name }) => name)).toEqual(["gizmo_list"]);
    expect((await text("tools_search", { q: "polishing levels" })).split("\n").slice(0, 2)).toEqual([
      "gizmo_get: Polish level of a gizmo.",
      '  {"type":"object","properties":{"id":{"type":"string"},"rare":{"type":"string"}}}',
    ]);
    expect(await text("gizmo_get", { rare: "x" })).toBe("done");
  });

  test("the list hides private keys and unlisted arguments, and marks writes", async () => {
    const { client } = await serveAndConnect(gizmos, { READONLY: "N", TOOLSETS: "all" });
    const [, get, create, remove] = await listed(client);
    expect(get.inputSchema).toEqual({ type: "object", properties: { id: { type: "string" } } });
    expect(get.annotations).toEqual({ readOnlyHint: true, openWorldHint: false });
    expect(create).toMatchObject({ description: "[write] A fixture.", annotations: { destructiveHint: false } });
    expect(remove.annotations).toMatchObject({ readOnlyHint: false, destructiveHint: true });
  });

  test("with no match, the unlisted tools are named", async () => {
    const { text } = await serveAndConnect(gizmos);
    expect(await text("tools_search", { q: "zzzzzz" })).toMatch(/^No match.*\nfixture: gizmo_get$/s);
  });

  test("an unknown tool or toolset gets a suggestion", async () => {
    const { call } = await serveAndConnect(gizmos);
    expect((await call("gizmo_lst")).text).toMatch(/^Error: Unknown tool "gizmo_lst". Did you mean "gizmo_list"/);
    await expect(serve([], { TOOLSETS: "tols" })).rejects.toThrow('Did you mean "tools"');
  });

  test("a tool cannot take another's name", async () => {
    const { app, text } = await serveAndConnect(gizmos);
    expect(() => app.definition.catalogue.provide("fixture", [tool("tools_read")])).toThrow("already a tool");
    expect(await text("gizmo_list")).toBe("done");
  });
});

describe("errors and logs", () => {
  test("a failure is told as it is, and the log holds no argument", async () => {
    const fail = async ({ q }) => Promise.reject(new Failure(`No ${q}.`));
    const { call, stderr } = await serveAndConnect([
      tool("fail", fail, { input: z.object({ q: z.string().optional() }) }),
    ]);
    const result = await call("tools_read", { name: "fail", arguments: { q: "diary" } });
    expect(result).toMatchObject({ isError: true, text: "Error: No diary." });
    await call("diary", { name: "diary" });
    expect(stderr()).toMatch(/Z tool tools_read fail failed in \d+ ms\n/);
    expect(stderr()).not.toContain("diary");
  });

  test("an unexpected exception is logged and reported without stack or secret", async () => {
    const crash = async () => {
      throw new TypeError("bad s3cret-token, Bearer abc, http://me:pw@host/\n    at run (/src/x.ts:1:1)");
    };
    const { call, stderr } = await serveAndConnect([tool("crash", crash)], { HOMEBOX_PASSWORD: "s3cret-token" });
    const cause = "bad [hidden], Bearer [hidden] http://[hidden]@host/";
    expect((await call("crash")).text).toBe(`Error: Unexpected fault in the server: ${cause}`);
    expect(stderr()).toContain(`unexpected TypeError: ${cause}\n`);
  });

  test("a full disk is named", async () => {
    const save = async () => Promise.reject(Object.assign(new Error("write"), { code: "ENOSPC" }));
    const { call } = await serveAndConnect([tool("save", save)]);
    expect((await call("save")).text).toContain("disk is full");
  });
});

describe("oversized replies", () => {
  test("lose whole lines from the middle, and say so", async () => {
    const long = async () => `${"a row of the table\n".repeat(10_000)}confirm="abc"`;
    const reply = await (await serveAndConnect([tool("long", long)])).text("long");
    expect(reply.length).toBeLessThanOrEqual(MAX_REPLY_CHARACTERS);
    expect(reply).toMatch(/^(a row of the table\n){2000,}\[Incomplete: \d+ characters .*\]\nconfirm="abc"$/);
  });

  test("lose a file that no client could take", async () => {
    const image = (size) => ({ type: "image", mimeType: "image/png", data: "A".repeat(size) });
    const { call } = await serveAndConnect([tool("big", async () => [image(6_000_000), image(8)])]);
    expect((await call("big")).content).toEqual([
      { type: "text", text: expect.stringContaining("too large") },
      image(8),
    ]);
  });
});

test("progress keeps rising from one stage to the next", () => {
  const seen = [];
  const report = rising((done, total) => seen.push(`${done}/${total}`));
  for (const [done, total] of [
    [0, 2],
    [2, 2],
    [2, 2],
    [0, 5],
    [3, 5],
  ])
    report(done, total, "");
  expect(seen).toEqual(["0/2", "2/2", "3/8", "6/8"]);
});
