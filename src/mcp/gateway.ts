import { Failure } from "../base/failure.ts";
import { groupBy } from "../base/groups.ts";
import type { Catalogue, Permitted } from "./catalogue.ts";
import { describeTool, publishSchema } from "./publish.ts";
import { arg } from "./schema.ts";
import { type Permissions, type Tool, toolDefiner } from "./tool.ts";

export const GATEWAY_GROUP = "tools";
const WITH_SCHEMA = 4;
const BY_NAME_ONLY = 10;

/** The three listed tools through which a client reaches all the unlisted ones. */
export function gatewayTools<Context extends Permitted>(catalogue: Catalogue<Context>): Tool<Context>[] {
  const define = toolDefiner<Context>();
  const shared = { group: GATEWAY_GROUP, listed: true, openWorld: true };
  const input = arg.object({ name: arg.string(), arguments: arg.anyObject() }, ["name"]);
  return [
    define({
      ...shared,
      name: "tools_search",
      description: "Find unlisted tools by task or name, with their schemas. Without q, names them all.",
      risk: "read",
      openWorld: false,
      input: arg.object({ q: arg.string(undefined, { maxLength: 1000 }) }),
      run: async ({ q }, { permissions }) =>
        q?.trim() ? search(catalogue, q, permissions) : directory(catalogue, permissions),
    }),
    define({
      ...shared,
      name: "tools_read",
      description: "Call a read tool from tools_search.",
      risk: "read",
      input,
      async run({ name, arguments: args }, context) {
        if (catalogue.find(name, context.permissions).risk !== "read") {
          throw new Failure(`${name} is a write, and tools_read only reads. Call it with tools_write.`);
        }
        return catalogue.run(name, args, context);
      },
    }),
    define({
      ...shared,
      name: "tools_write",
      description: "Call a write tool from tools_search.",
      risk: "destructive",
      input,
      run: ({ name, arguments: args }, context) => catalogue.run(name, args, context),
    }),
  ];
}

function findable<Context extends Permitted>(catalogue: Catalogue<Context>, permissions: Permissions): Tool<Context>[] {
  return catalogue.enabled(permissions).filter((tool) => tool.group !== GATEWAY_GROUP);
}

async function search<Context extends Permitted>(
  catalogue: Catalogue<Context>,
  q: string,
  permissions: Permissions,
): Promise<string> {
  const allowed = findable(catalogue, permissions);
  const named = allowed.find((tool) => tool.name === q.trim());
  const hits = named
    ? [named]
    : (await catalogue.index())
        .search(q)
        .map((hit) => hit.tool)
        .filter((tool) => allowed.includes(tool));
  const readOnly = permissions.write ? [] : ["This connection is read-only, so no write is shown."];
  if (hits.length === 0) return ["No match.", ...readOnly, directory(catalogue, permissions)].join("\n");
  const more = hits.slice(WITH_SCHEMA, WITH_SCHEMA + BY_NAME_ONLY).map((tool) => tool.name);
  return [
    ...hits.slice(0, WITH_SCHEMA).map(entry),
    ...(more.length > 0 ? [`Also (search a name for its schema): ${more.join(", ")}`] : []),
    ...(named ? [] : readOnly),
  ].join("\n");
}

function entry<Context>(tool: Tool<Context>): string {
  return `${tool.name}: ${describeTool(tool)}\n  ${JSON.stringify(publishSchema(tool.input, { unlisted: true }))}`;
}

function directory<Context extends Permitted>(catalogue: Catalogue<Context>, permissions: Permissions): string {
  const unlisted = findable(catalogue, permissions).filter((tool) => !catalogue.isListed(tool));
  const groups = groupBy(unlisted, (tool) => tool.group);
  if (groups.size === 0) return "Every tool is already listed.";
  const lines = [...groups].map(([group, tools]) => `${group}: ${tools.map((tool) => tool.name).join(", ")}`);
  return ["Unlisted tools, by group (search a name for its schema):", ...lines].join("\n");
}
