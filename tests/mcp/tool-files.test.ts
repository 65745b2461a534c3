import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { handlers } from "../../generated/handlers.ts";
import { manifest } from "../../generated/manifest.ts";
import { lazyTool } from "../../src/mcp/definition.ts";
import { toListing } from "../../src/mcp/listing.ts";
import { serveAndConnect, tool } from "./fixture.ts";

describe("the manifest", () => {
  test("holds every file in overrides/ that is named like a tool, and no other", () => {
    const paths = readdirSync(new URL("../../overrides", import.meta.url), { recursive: true });
    const names = paths.map((path) => basename(path, ".ts")).filter((name) => name.includes("_"));
    expect(manifest.map(({ name }) => name).sort()).toEqual(names.sort());
  });

  test("says what each file declares", async () => {
    const imports = Object.assign({}, ...Object.values(handlers));
    for (const listing of manifest) {
      const { default: definition } = await imports[listing.name]();
      expect(listing).toEqual(toListing(listing.name, definition));
    }
  });
});

describe("a tool's definition", () => {
  const echo = async (args) => JSON.stringify(args);

  test("is loaded by a call, and not by listing, searching or a refused call", async () => {
    const definition = { description: "Counts gizmos.", risk: "read", listed: true, input: z.object({}), run: echo };
    const load = vi.fn(async () => ({ default: definition }));
    const { client, call, text } = await serveAndConnect([lazyTool(toListing("gizmo_count", definition), load)]);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("gizmo_count");
    expect(await text("tools_search", { q: "gizmos" })).toContain("gizmo_count");
    expect((await call("gizmo_count", { colour: "red" })).isError).toBe(true);
    expect(load).not.toHaveBeenCalled();
    expect(await text("gizmo_count")).toBe("{}");
  });

  test("gets zod's defaults and checks, after coercion, though clients are not shown them", async () => {
    const input = z.object({
      size: z.int().default(3),
      parts: z.array(z.object({ code: z.string().regex(/^[A-Z]+$/, "must be capital letters") })).optional(),
    });
    const { call, json, text } = await serveAndConnect([tool("gizmo_make", echo, { input })]);
    expect(await text("tools_search", { q: "gizmo_make" })).not.toMatch(/default|pattern|minimum/);
    expect(await json("gizmo_make", { size: "" })).toEqual({ size: 3 });
    expect(await json("gizmo_make", { size: "5", parts: '{"code":"AB"}' })).toEqual({
      size: 5,
      parts: [{ code: "AB" }],
    });
    expect(await call("gizmo_make", { parts: [{ code: "ab" }] })).toMatchObject({
      isError: true,
      text: expect.stringContaining("parts[0].code: must be capital letters"),
    });
  });

  test("keeps the keys of an object that takes any", async () => {
    const input = z.object({ loose: z.looseObject({}), record: z.record(z.string(), z.unknown()) });
    const { json } = await serveAndConnect([tool("gizmo_make", echo, { input })]);
    const args = { loose: { a: 1 }, record: { b: [null] } };
    expect(await json("gizmo_make", args)).toEqual(args);
  });

  test("passes null on only where an argument is nullable", async () => {
    const input = z.object({ code: z.string().max(3).nullable(), name: z.string().optional() });
    const { call, json } = await serveAndConnect([tool("gizmo_make", echo, { input })]);
    expect(await json("gizmo_make", { code: null, name: null })).toEqual({ code: null });
    expect((await call("gizmo_make", { code: "long" })).text).toContain("the limit is 3 characters");
  });

  test.each([
    ["a union", z.union([z.string(), z.array(z.string())])],
    ["no type", z.unknown()],
  ])("cannot have an argument with %s", (_what, size) => {
    expect(() => tool("gizmo_make", echo, { input: z.object({ size }) })).toThrow(
      "gizmo_make.size needs a single type",
    );
  });
});
