/** Prints docs/tools.md from the catalogue. */

import { operations } from "../generated/operations.ts";
import { upstream } from "../generated/upstream.ts";
import type { HomeboxTool } from "../overrides/context.ts";
import { loadHomelab } from "../overrides/homelab/index.ts";
import { tools as builtIn } from "../overrides/index.ts";
import { overrides } from "../overrides/operations.ts";
import { groupBy } from "../src/base/groups.ts";
import { KEYS, type Key, STATES } from "../src/inventory/fields.ts";
import { Catalogue } from "../src/mcp/catalogue.ts";
import type { Schema } from "../src/mcp/schema.ts";
import { render } from "./templates.ts";

const RISKS = { read: "read", write: "write", destructive: "write, may replace or remove", admin: "admin write" };

/** Switches every integration on. Declaring their tools contacts nothing. */
const EVERY_INTEGRATION = Object.fromEntries(
  `HOMELAB_MCP_CONFIG HA_URL HA_SCENES_FILE DOCKER_A_ENDPOINT OLLAMA_A_ENDPOINT PIHOLE_HOST UNIFI_HOST NUT_HOST
  ANSIBLE_INVENTORY_PATH`
    .split(/\s+/)
    .map((setting) => [setting, "absent"]),
);

interface Row {
  name: string;
  required: boolean;
  type: string;
  notes: string;
}

function describe(tool: HomeboxTool): object {
  const operation = operations.find((row) => row.tool?.name === tool.name);
  const facts = [RISKS[tool.risk], tool.openWorld && "reaches other hosts"];
  const rows = rowsOf(tool.input);
  if (operation) facts.push(`\`${operation.method} /${operation.path}\``);
  return {
    ...tool,
    description: plain(tool.description),
    facts: facts.filter(Boolean).join("; "),
    rows,
    brief: rows.map(briefly).join(", "),
  };
}

/** One row per argument, followed by those of the objects within it. */
function rowsOf({ properties = {}, required = [] }: Schema, prefix = ""): Row[] {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const name = prefix + key;
    // Every Homebox tool has it, so the page says so once.
    if (name === "collection") return [];
    const notes = [plain(schema.description ?? ""), ...limitsOf(schema)];
    const row = {
      name,
      required: required.includes(key),
      type: typeOf(schema),
      notes: notes.filter(Boolean).join(". ").replace(/\.\. /g, ". "),
    };
    return [row, ...rowsOf(schema.items ?? schema, `${name}${schema.items ? "[]" : ""}.`)];
  });
}

function briefly({ name, required, type, notes }: Row): string {
  const about = [type !== "string" && type, notes].filter(Boolean).join(". ");
  return (required ? `**\`${name}\`**` : `\`${name}\``) + (about && ` (${about})`);
}

function typeOf({ type, items, enum: choices, keepScalar }: Schema): string {
  if (items) return `list of ${typeOf(items)}`;
  return choices?.map((choice) => `\`${choice}\``).join(", ") ?? (keepScalar ? "string, number or boolean" : type);
}

function limitsOf({ minimum, maximum, maxLength, maxItems, keepNull }: Schema): (string | false)[] {
  const most = maximum ?? maxItems;
  return [
    minimum !== undefined && `At least ${minimum}`,
    most !== undefined && `At most ${most}`,
    maxLength !== undefined && `At most ${maxLength} characters`,
    keepNull === true && "Takes `null`",
  ];
}

function describeKey(key: Key): object {
  const storedIn = key.customField ? `Kept in the custom field \`${key.customField}\`.` : "";
  const limit = key.maxBytes ? `At most ${key.maxBytes} bytes.` : "";
  return {
    ...key,
    aliases: key.aliases.map((alias) => `\`${alias}\``).join(", "),
    notes: [key.about, storedIn, limit].filter(Boolean).join(" "),
  };
}

/** Text that Markdown shows as it is, in a table too. */
function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[|<*]/g, "\\$&");
}

const catalogue = new Catalogue(builtIn);
catalogue.provide("homelab", (await loadHomelab(EVERY_INTEGRATION)).tools);
const tools = catalogue.all().sort((a, b) => (a.name < b.name ? -1 : 1));
const listed = tools.filter((tool) => tool.listed).map(describe);
const groups = [...groupBy(tools, ({ group }) => group)]
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .map(([name, members]) => ({
    name,
    listed: members.filter((tool) => tool.listed),
    others: members.filter((tool) => !tool.listed).map(describe),
  }));
const withoutTools = operations.filter(({ tool }) => !tool).map((row) => ({ ...row, why: overrides[row.id]?.noTool }));
process.stdout.write(
  render("tools.md", {
    count: tools.length,
    version: upstream.version,
    listed,
    groups,
    withoutTools,
    keys: KEYS.map(describeKey),
    states: STATES,
  }),
);
