import type { ApiRequest } from "../../generated/client.ts";
import type { Operation, RawTool } from "../../generated/operations.ts";
import { Failure } from "../../src/base/failure.ts";
import { digest } from "../../src/base/store.ts";
import { clip } from "../../src/base/text.ts";
import type { RequestStep } from "../../src/changes/steps.ts";
import type { Workspace } from "../../src/changes/workspace.ts";
import { checkNotReassigned } from "../../src/inventory/references.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { outputFolder } from "../shared/files-out.ts";
import { applied, newPlanner } from "../shared/submit.ts";
import { refuseCycles } from "./read.ts";
import { toReply, withoutSecrets } from "./reply.ts";
import { type Args, buildRequest, resolveReferences } from "./request.ts";

/** Any other write: sent as it is, but previewed if its row says so, and journaled by name. */
export async function otherWrite(operation: Operation, tool: RawTool, given: Args, context: Context): Promise<Reply> {
  const workspace = await context.workspace();
  const planner = await newPlanner(context);
  const { snapshot } = planner;
  for (const [name, value] of Object.entries(given)) {
    if (tool.arguments[name]?.reference) for (const text of [value].flat()) checkNotReassigned(snapshot, String(text));
  }
  const args = await resolveReferences(operation, given, () => snapshot);
  if (tool.walksParents) refuseCycles(snapshot, tool.walksParents === "one" ? String(args.id) : undefined);
  const stored = operation.method === "PUT" ? await storedRecord(operation, args, workspace) : undefined;
  const { form, signal: _signal, ...request } = await buildRequest(operation, args, { base: stored?.record });
  const shown = Object.entries(given).map(([name, value]) => {
    const isHidden = tool.arguments[name]?.secret || tool.arguments[name]?.file === "content";
    return `${name}=${isHidden ? "(hidden)" : clip(JSON.stringify(withoutSecrets(value)), 200)}`;
  });
  const label = [tool.name, ...shown].join(" ");
  planner.steps.push({
    kind: "request",
    label,
    request,
    form: form && (await keptForm(form, workspace)),
    guard: stored?.guard,
  });
  const plan = planner.plan(tool.name);
  const { name } = workspace.homebox.identity.collection;
  if (operation.confirm)
    return workspace.changes.preview(plan, snapshot, [label, tool.description, `Collection: ${JSON.stringify(name)}.`]);
  const { outcomes } = await applied(plan, context);
  return toReply(operation, outcomes[0]?.reply, { folder: await outputFolder(context), links: context.links });
}

/** Every PUT replaces, so the arguments go over the stored record: from a GET of the same path, or from its list. */
async function storedRecord(
  operation: Operation,
  args: Args,
  { homebox }: Workspace,
): Promise<{ record: object; guard: RequestStep["guard"] } | undefined> {
  const getAt = (path: string): Operation | undefined =>
    homebox.operations.find((other) => other.method === "GET" && other.risk === "read" && other.path === path);
  const own = getAt(operation.path);
  const list = getAt(operation.path.replace(/\/\{\w+\}$/, ""));
  const read = own ?? list;
  if (!read) return undefined;
  const request: ApiRequest = await buildRequest(read, own ? args : {});
  const reply = (await homebox.send({ ...request, reply: "json" })) as
    | { item?: object; items?: { id: string }[] }
    | { id: string }[]
    | null;
  const rows = Array.isArray(reply) ? reply : reply?.items;
  const record = own ? (reply && "item" in reply ? (reply.item ?? {}) : reply) : rows?.find(({ id }) => id === args.id);
  if (!record) throw new Failure(`Homebox has nothing with the id ${JSON.stringify(args.id)} here.`);
  return { record, guard: { request: { ...request, reply: "json" }, digest: digest(JSON.stringify(reply)) } };
}

async function keptForm(form: FormData, { changes }: Workspace): Promise<RequestStep["form"]> {
  const kept: RequestStep["form"] = {};
  for (const [key, part] of form) {
    kept[key] =
      typeof part === "string"
        ? part
        : { name: part.name, file: await changes.keepFile(new Uint8Array(await part.arrayBuffer())) };
  }
  return kept;
}
