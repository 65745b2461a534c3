/** Prints docs/tools.md from the catalogue. */
import { operations } from "../generated/operations.ts";
import { upstream } from "../generated/upstream.ts";
import type { HomeboxTool } from "../overrides/context.ts";
import { tools } from "../overrides/index.ts";
import { overrides } from "../overrides/operations.ts";
import type { Schema } from "../src/mcp/schema.ts";
import { render } from "./templates.ts";

const RISKS = {
  read: "Read",
  write: "Write",
  destructive: "Write that may replace or remove",
  admin: "Admin write",
};

interface Row {
  name: string;
  type: string;
  notes: string;
}

function describe(tool: HomeboxTool): object {
  const operation = operations.find((row) => row.tool?.name === tool.name);
  const facts = [RISKS[tool.risk], tool.listed && "listed by default", tool.openWorld && "reaches other hosts"];
  if (operation) facts.push(`covers \`${operation.method} /${operation.path}\``);
  return {
    ...tool,
    description: plain(tool.description),
    facts: facts.filter(Boolean).join("; "),
    rows: rowsOf(tool.input),
  };
}

/** One row per argument, followed by those of the objects within it. */
function rowsOf({ properties = {}, required = [] }: Schema, prefix = ""): Row[] {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const name = prefix + key;
    const notes = [required.includes(key) && "**Required**", plain(schema.description ?? ""), ...limitsOf(schema)];
    const row = { name, type: typeOf(schema), notes: notes.filter(Boolean).join(". ").replace(/\.\. /g, ". ") };
    return [row, ...rowsOf(schema.items ?? schema, `${name}${schema.items ? "[]" : ""}.`)];
  });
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

/** Text that Markdown shows as it is, in a table too. */
function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[|<*]/g, "\\$&");
}

const byName = tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
const groups = [...new Set(tools.map(({ group }) => group))].sort().map((name) => ({
  name,
  tools: byName.filter(({ group }) => group === name).map(describe),
}));
const withoutTools = operations.filter(({ tool }) => !tool).map((row) => ({ ...row, why: overrides[row.id]?.noTool }));
process.stdout.write(render("tools.md", { count: tools.length, version: upstream.version, groups, withoutTools }));
