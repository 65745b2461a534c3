import { rm } from "node:fs/promises";
import { afterAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { tools } from "../../overrides/index.ts";
import { SETTABLE_KEYS } from "../../src/inventory/fields.ts";
import { temporaryFolder } from "../attachments/setup.ts";
import { argumentsFor, callThrough, LEFT_OUT } from "../support/every-tool.ts";
import { named, sharedSession } from "../support/session.ts";

const inbox = await temporaryFolder();
afterAll(() => rm(inbox, { recursive: true }));
const { client, call, text, homebox } = await sharedSession({}, { ALLOW_ADMIN: "Y", HOMEBOX_MCP_FILE_ROOTS: inbox });
const argsOf = await argumentsFor(homebox, inbox);
const listed = new Map((await client.listTools()).tools.map(({ name, inputSchema }) => [name, inputSchema]));

/** As llama.cpp and Home Assistant read a schema: no object takes a key that it does not name. */
function closed(schema) {
  if (schema.items) return { ...schema, items: closed(schema.items) };
  if (schema.type !== "object") return schema;
  const properties = Object.entries(schema.properties ?? {}).map(([key, part]) => [key, closed(part)]);
  return { ...schema, properties: Object.fromEntries(properties), additionalProperties: false };
}

/** As OpenAI's strict mode sends a call: every key is there, and those not meant are null. */
function padded(value, schema) {
  if (value === undefined) return null;
  if (schema.items) return value.map((entry) => padded(entry, schema.items));
  if (!schema.properties) return value;
  return Object.fromEntries(Object.entries(schema.properties).map(([key, part]) => [key, padded(value[key], part)]));
}

/** Sends only what the tool list allows, through a gateway if the tool is not in it. */
function heldCall(name: string, args: Record<string, unknown>) {
  const schema = listed.get(name);
  if (!schema) {
    const gateway = tools.find((tool) => tool.name === name)?.risk === "read" ? "tools_read" : "tools_write";
    return heldCall(gateway, { name, arguments: JSON.stringify(args) });
  }
  z.fromJSONSchema(closed(schema)).parse(args);
  return call(name, padded(args, schema));
}

describe("a model that is held to the listed schemas", () => {
  const tried = tools.filter(({ name, appOnly }) => !LEFT_OUT.test(name) && !name.startsWith("tools_") && !appOnly);

  test.each(tried.map(({ name }) => name))("can call %s", async (name) => {
    if (name === "changes_undo") await text("items_add", { items: [{ name: "Spare" }] });
    const reply = await callThrough(heldCall, name, await argsOf(name));
    expect(reply.isError, reply.text).toBe(false);
  });

  test("can set every key that Homebox stores, for one thing or for each", async () => {
    const { set } = listed.get("items_edit").properties;
    const undeclared = SETTABLE_KEYS.filter((key) => !key.customField && !(key.setAs in set.properties));
    expect(undeclared).toEqual([]);
    await heldCall("items_add", { items: [{ name: "Lathe", description: "Green" }] });
    await heldCall("items_edit", { ids: ["Lathe"], set: { name: "Myford", purchasePrice: 900 } });
    await heldCall("items_edit", { items: [{ id: "Myford", serialNumber: "K1" }] });
    expect(await named(homebox, "Myford")).toMatchObject({
      description: "Green",
      purchasePrice: 900,
      serialNumber: "K1",
    });
  });
});

test("what n8n adds to every call is ignored", async () => {
  const added = { toolCallId: "c1", sessionId: "s1", action: "sendMessage", chatInput: "Hello", tool: "x" };
  expect(await text("items_search", { q: "gizmo", ...added })).toBe(await text("items_search", { q: "gizmo" }));
  expect(await text("tools_read", { name: "tags_list", ...added })).toContain("Mark");
  expect((await call("items_edit", { ids: ["x"], set: { action: "sell" } })).text).toContain('"set.action"');
});
