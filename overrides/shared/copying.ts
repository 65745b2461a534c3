import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { recordStore } from "../../src/homebox/records.ts";
import { isLink, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";

/** Plans copies of a thing's files on another, but for those that the other already has. Give live records. */
export async function copyFiles(
  from: Thing,
  to: Pick<Thing, "id" | "attachments">,
  planner: Planner,
  context: Context,
): Promise<void> {
  const { homebox, changes } = await context.workspace();
  // Homebox stores a file under the hash of its bytes, so equal paths are equal files. As a receipt and as a
  // manual, or under two titles, one file still says two things.
  const missing = from.attachments.filter(
    ({ path, type, title }) =>
      !to.attachments.some((held) => held.path === path && held.type === type && held.title === title),
  );
  const mayBePrimary = !to.attachments.some(({ primary }) => primary);
  for (const file of missing.sort((a, b) => Number(b.primary) - Number(a.primary))) {
    const values = { title: file.title, type: file.type, primary: file.primary && mayBePrimary };
    if (isLink(file)) {
      planner.attach(to.id, { ...values, url: file.path });
      continue;
    }
    const response = await homebox.api.getEntitiesByIdAttachmentsByAttachmentId(
      { id: from.id, attachmentId: file.id },
      context.signal,
    );
    if (response.status !== 200)
      throw new Failure(`Homebox did not give the file ${quote(file.title)}. Nothing was changed.`);
    planner.attach(to.id, { ...values, file: await changes.keepFile(new Uint8Array(await response.arrayBuffer())) });
  }
}

/** Likewise for its maintenance entries, whose ids it gives. */
export async function copyMaintenance(
  from: Thing,
  toId: string,
  planner: Planner,
  context: Context,
): Promise<string[]> {
  const store = recordStore("maintenance", (await context.workspace()).homebox);
  const held = planner.snapshot.things.has(toId)
    ? (await store.list(toId)).map(({ values }) => JSON.stringify(values))
    : [];
  const entries = await store.list(from.id);
  for (const { values } of entries) {
    // One entry that is there already stands for one, not for all that look like it.
    const twin = held.indexOf(JSON.stringify(values));
    if (twin < 0) planner.addRecord("maintenance", values, { owner: toId });
    else held.splice(twin, 1);
  }
  return entries.map(({ id }) => id);
}
