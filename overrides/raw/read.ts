import type { Operation } from "../../generated/operations.ts";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { outputFolder } from "../shared/files-out.ts";
import { findTemplate } from "../shared/templates.ts";
import { toReply } from "./reply.ts";
import { type Args, buildRequest, resolveReferences } from "./request.ts";

/** Calls one endpoint that changes nothing. */
export async function runRead(operation: Operation, given: Args, context: Context): Promise<Reply> {
  const { homebox, inventory } = await context.workspace();
  const snapshot = (): Promise<Snapshot> => inventory.read(context);
  const args = await resolveReferences(operation, given, snapshot);
  if (operation.id === "getTemplatesById") args.id = (await findTemplate(String(args.id), context)).id;
  const walks = operation.tool?.walksParents;
  if (walks) refuseCycles(await snapshot(), walks === "one" ? String(args.id) : undefined);
  const result = await homebox.send(await buildRequest(operation, args, { signal: context.signal }));
  return toReply(operation, result, { folder: await outputFolder(context), links: context.links });
}

/** Call this before asking Homebox for the path of one entity, or for anything that holds the paths of all. */
export function refuseCycles(snapshot: Snapshot, id?: string): void {
  const thing = id === undefined ? undefined : snapshot.resolve(id, "entity");
  const chain = thing && [thing, ...snapshot.ancestors(thing)];
  const ring = snapshot.cycles.find((members) => !chain || members.some((member) => chain.includes(member)));
  if (!ring) return;
  const names = [...ring, ...ring.slice(0, 1)].map((member) => `${quote(member.name)} (${snapshot.ref(member)})`);
  throw new Failure(
    `Homebox would never answer, because of a loop: ${names.join(" is in ")}. Move one of them out first.`,
  );
}
