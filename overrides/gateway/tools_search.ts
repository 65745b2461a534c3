import { z } from "zod";
import { groupBy } from "../../src/base/groups.ts";
import { describeTool, publishSchema } from "../../src/mcp/publish.ts";
import { GATEWAY_GROUP } from "../../src/mcp/tool.ts";
import type { Caller, HomeboxTool } from "../context.ts";
import { defineTool } from "../define.ts";

const MAX_HITS_WITH_SCHEMA = 4;
const MAX_HITS_BY_NAME = 10;

export default defineTool({
  description: "Find unlisted tools by task or name, with their schemas. Without q, names them all.",
  risk: "read",
  listed: true,
  input: z.object({ q: z.string().max(1000).optional() }),
  run: async ({ q }, context) => (q?.trim() ? search(q.trim(), context) : directory(context)),
});

async function search(q: string, caller: Caller): Promise<string> {
  const allowed = findable(caller);
  const named = allowed.find((tool) => tool.name === q);
  if (named) return withSchema(named);

  const index = await caller.catalogue.index();
  const hits = index
    .search(q)
    .map((hit) => hit.tool)
    .filter((tool) => allowed.includes(tool));
  const notes = caller.permissions.write ? [] : ["This connection is read-only, so no write is shown."];
  if (hits.length === 0) return ["No match.", ...notes, directory(caller)].join("\n");

  const lines = hits.slice(0, MAX_HITS_WITH_SCHEMA).map(withSchema);
  const more = hits.slice(MAX_HITS_WITH_SCHEMA, MAX_HITS_WITH_SCHEMA + MAX_HITS_BY_NAME).map((tool) => tool.name);
  if (more.length > 0) lines.push(`Also (search a name for its schema): ${more.join(", ")}`);
  return [...lines, ...notes].join("\n");
}

function directory(caller: Caller): string {
  const unlisted = findable(caller).filter((tool) => !caller.catalogue.isListed(tool));
  const groups = groupBy(unlisted, (tool) => tool.group);
  if (groups.size === 0) return "Every tool is already listed.";
  const lines = [...groups].map(([group, tools]) => `${group}: ${tools.map((tool) => tool.name).join(", ")}`);
  return ["Unlisted tools, by group (search a name for its schema):", ...lines].join("\n");
}

function findable({ catalogue, permissions }: Caller): HomeboxTool[] {
  return catalogue.enabled(permissions).filter((tool) => tool.group !== GATEWAY_GROUP);
}

function withSchema(tool: HomeboxTool): string {
  return `${tool.name}: ${describeTool(tool)}\n  ${JSON.stringify(publishSchema(tool.input, "search"))}`;
}
