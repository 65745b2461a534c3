import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import { recordName } from "../../src/changes/describe.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { checkTexts, MAX_TAG_DEPTH } from "../../src/homebox/limits.ts";
import { recordStore, type Stored, type Values } from "../../src/homebox/records.ts";
import { defineTool } from "../define.ts";
import { confirm } from "../shared/arguments.ts";
import { checkBulkSize } from "../shared/selection.ts";
import { confirmed, newPlanner, submit } from "../shared/submit.ts";

/** For each tag that goes, the one that takes its place. Parents come before their children. */
type Merges = Map<Stored, Stored>;

export default defineTool({
  description:
    "Merge (join, combine) two tags into one, on everything that has them, sold and archived things too. Previews first.",
  risk: "destructive",
  input: z.object({
    keep: z.string().optional().describe("The tag that stays"),
    duplicate: z.string().optional().describe("The tag that is merged into it, and then deleted"),
    confirm,
  }),
  async run(args, context) {
    if (args.confirm) return confirmed(args.confirm, context);
    if (!args.keep || !args.duplicate) throw new Failure("keep and duplicate are both required.");
    const { homebox } = await context.workspace();
    const planner = await newPlanner(context);
    const tags = await recordStore("tag", homebox).list("");
    const [keep, duplicate] = [args.keep, args.duplicate].map((reference) => {
      const { id } = planner.snapshot.resolve(reference, "tag");
      return tags.find((tag) => tag.id === id);
    });
    if (!keep || !duplicate) throw new Failure("One of the two has just been deleted in Homebox.");
    if (keep === duplicate) throw new Failure("keep and duplicate are the same tag.");

    const merges = planTree(keep, duplicate, tags, planner);
    const successors = new Map([...merges].map(([from, to]) => [from.id, to.id]));
    await checkBulkSize(planThings(successors, planner), context);
    planTemplates(successors, await recordStore("template", homebox).list(""), planner);
    for (const { id, values } of [...merges.keys()].reverse()) {
      planner.steps.push({ kind: "drop", record: "tag", id, label: recordName("tag", values), expect: values });
    }
    const title = `Merge ${recordName("tag", duplicate.values)} into ${quote(String(keep.values.name))}`;
    return submit(planner, planner.plan(title, { stopOnFailure: true }), context, true);
  },
});

/** The duplicate's child tags move under the kept tag, where two of one name are merged in turn. */
function planTree(keep: Stored, duplicate: Stored, tags: Stored[], planner: Planner): Merges {
  const parents = new Map(tags.map(({ id, values }) => [id, String(values.parentId)]));
  const childrenOf = ({ id }: Stored): Stored[] => tags.filter((tag) => parents.get(tag.id) === id);
  const move = (tag: Stored, parentId: string): void => {
    parents.set(tag.id, parentId);
    planner.changeRecord("tag", tag, { parentId });
  };
  if (planner.snapshot.tagFamily(duplicate.id).has(keep.id)) move(keep, String(duplicate.values.parentId));

  const merges: Merges = new Map([[duplicate, keep]]);
  for (const [from, to] of merges) {
    planner.changeRecord("tag", to, joinedValues(to.values, from.values));
    const held = childrenOf(to).filter((tag) => !merges.has(tag));
    for (const child of childrenOf(from)) {
      const twin = held.find(({ values }) => nameKey(String(values.name)) === nameKey(String(child.values.name)));
      if (twin) merges.set(child, twin);
      else move(child, to.id);
    }
  }
  const heightOf = (tag: Stored): number => (merges.has(tag) ? 0 : 1 + Math.max(0, ...childrenOf(tag).map(heightOf)));
  if (tags.some((tag) => !parents.get(tag.id) && heightOf(tag) > MAX_TAG_DEPTH))
    throw new Failure(`Homebox nests tags at most ${MAX_TAG_DEPTH} deep, and this merge would go deeper.`);
  return merges;
}

/** Blanks are filled, and both descriptions are kept. */
function joinedValues(kept: Values, other: Values): Values {
  const values = {
    color: kept.color || other.color,
    icon: kept.icon || other.icon,
    description: [...new Set([kept.description, other.description])].filter(Boolean).join("\n"),
  };
  checkTexts("tag", values, " of the two tags together");
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => value && value !== kept[key]));
}

/** Gives how many things change. */
function planThings(successors: Map<string, string>, planner: Planner): number {
  const things = planner.snapshot.all.filter(({ tagIds }) => tagIds.some((id) => successors.has(id)));
  for (const thing of things) {
    const removeTags = thing.tagIds.filter((id) => successors.has(id));
    planner.edit(thing, { removeTags, addTags: removeTags.flatMap((id) => successors.get(id) ?? []) });
  }
  return things.length;
}

function planTemplates(successors: Map<string, string>, templates: Stored[], planner: Planner): void {
  for (const template of templates) {
    const ids = template.values.defaultTagIds as string[];
    if (!ids.some((id) => successors.has(id))) continue;
    const defaultTagIds = [...new Set(ids.map((id) => successors.get(id) ?? id))];
    planner.changeRecord("template", template, { defaultTagIds });
  }
}
