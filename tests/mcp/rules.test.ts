import { countTokens } from "gpt-tokenizer";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Connected, connect } from "../support/client.ts";

const READS = `items_search items_get items_photo_get inventory_overview reporting_spend_summary reporting_agenda
  reporting_audit reporting_export labels_generate_qr_sheet changes_list tools_search tools_read
  inventory_stocktake`.split(/\s+/);
const WRITES =
  "tools_write items_add items_edit items_remove items_attach items_import maintenance_log changes_undo".split(" ");
const KEYWORDS = "type description enum minimum maximum maxLength maxItems items properties required".split(" ");
const TYPES = ["string", "number", "integer", "boolean", "array", "object"];

/** Hosts keep the views' own tools from the model. */
const forModel = (tools) => tools.filter(({ _meta }) => !_meta?.ui?.visibility);

async function listWith(env) {
  const server = await connect(env);
  const { tools } = await server.client.listTools();
  await server.close();
  return forModel(tools);
}

const names = (tools) => tools.map(({ name }) => name).sort();

describe("the default list", () => {
  test("holds the reads, and with writing on the writes too", async () => {
    expect(names(await listWith({}))).toEqual([...READS].sort());
    expect(names(await listWith({ READONLY: "N", ALLOW_ADMIN: "Y" }))).toEqual([...READS, ...WRITES].sort());
  });

  test("costs at most 3,600 tokens", async () => {
    expect(countTokens(JSON.stringify({ tools: await listWith({ READONLY: "N" }) }))).toBeLessThanOrEqual(3600);
  });
});

/** What some client or model API is known to refuse. */
function schemaFaults(schema, path) {
  const { type, items, properties = {}, required = [], enum: choices } = schema;
  const faults = [
    ...Object.keys(schema).map((key) => !KEYWORDS.includes(key) && `uses ${key}`),
    !TYPES.includes(type) && "has no single type",
    type === "array" && !items && "is a list without items",
    choices && !(type === "string" && choices.length > 0) && "has choices that are not text",
    choices?.some((choice) => typeof choice !== "string" || choice === "") && "has an empty or non-text choice",
    ...required.map((key) => !(key in properties) && `requires the undeclared ${key}`),
    ...Object.keys(properties).map((key) => !/^[\w.-]{1,64}$/.test(key) && `has a key named ${key}`),
  ];
  return [
    ...faults.filter(Boolean).map((fault) => `${path} ${fault}`),
    ...(items ? schemaFaults(items, `${path}[]`) : []),
    ...Object.entries(properties).flatMap(([key, property]) => schemaFaults(property, `${path}.${key}`)),
  ];
}

describe("every tool", () => {
  let server: Connected;
  let tools = [];
  const breaking = (rule) => names(tools.filter((tool) => !rule(tool)));

  beforeAll(async () => {
    // Listing reaches none of these.
    const nowhere = "http://homelab.invalid";
    server = await connect({
      READONLY: "N",
      ALLOW_ADMIN: "Y",
      TOOLSETS: "all",
      HA_URL: nowhere,
      HA_TOKEN: "unused-token",
      DOCKER_SERVER1_ENDPOINT: "homelab.invalid:2375",
      PIHOLE_MAIN_HOST: "homelab.invalid",
      UNIFI_HOST: "homelab.invalid",
      UNIFI_API_KEY: "unused-token",
      PING_TARGET1: "homelab.invalid",
    });
    ({ tools } = await server.client.listTools());
  });
  afterAll(() => server.close());

  test("has a snake_case name that fits Cursor's 60 characters together with the server's", () => {
    expect(
      breaking(({ name }) => /^[a-z][a-z0-9]*(_[a-z0-9]+)+$/.test(name) && `homebox-mcp${name}`.length <= 60),
    ).toEqual([]);
  });

  test("has a description of its own that no client cuts", () => {
    expect(breaking(({ description }) => description.length >= 10 && description.length < 2048)).toEqual([]);
    expect(
      breaking(({ description }) => tools.filter((other) => other.description === description).length === 1),
    ).toEqual([]);
    expect(server.client.getInstructions().length).toBeLessThan(2048);
  });

  test("says whether it writes, in its hints and its description", () => {
    expect(
      breaking(({ annotations, description }) => annotations.readOnlyHint === !description.startsWith("[write] ")),
    ).toEqual([]);
    expect(breaking(({ annotations }) => annotations.readOnlyHint || "destructiveHint" in annotations)).toEqual([]);
    expect(breaking(({ description }) => !description.includes("[write]", 1))).toEqual([]);
  });

  test("has a plain object schema that every client takes, and no output schema", () => {
    expect(breaking(({ inputSchema, outputSchema }) => inputSchema.type === "object" && !outputSchema)).toEqual([]);
    expect(tools.flatMap(({ name, inputSchema }) => schemaFaults(inputSchema, name))).toEqual([]);
  });

  test("refuses an unknown argument before doing anything", async () => {
    for (const { name } of tools) {
      expect((await server.call(name, { noSuchThing: 1 })).text, name).toContain('Unknown argument "noSuchThing"');
    }
  });

  test("is among the first hits for the words of its name", async () => {
    for (const name of names(forModel(tools)).filter((name) => !name.startsWith("tools_"))) {
      expect(await server.text("tools_search", { q: name.replaceAll("_", " ") })).toMatch(
        new RegExp(`^${name}: `, "m"),
      );
    }
  });
});
