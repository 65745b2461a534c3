import { z } from "zod";
import type { MaintenanceEntry } from "../../generated/types.ts";
import { ageOf, localDay } from "../../src/base/dates.ts";
import { messageOf } from "../../src/base/failure.ts";
import { clip, oneLine, plural } from "../../src/base/text.ts";
import { atMost } from "../../src/base/waiting.ts";
import { happeningLine, historyOf, isLoan, isMove } from "../../src/changes/thing-history.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import type { Inventory } from "../../src/inventory/inventory.ts";
import { costOf, describeWorth, formatMoney, formatPrice, worthOf } from "../../src/inventory/money.ts";
import { statusOf } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { type Attachment, fieldValue, isLink, type Thing } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { page } from "../shared/arguments.ts";
import { firstByPlace } from "../shared/columns.ts";
import { findThing } from "../shared/find.ts";
import { rowOf } from "../shared/rows.ts";

const MAX_ROWS = 50;
const MAX_HISTORY_ROWS = 3;
/** Recording a change waits for any write under way, and a read should not. */
const MAX_HISTORY_WAIT_MS = 300;
/** Said elsewhere in the reply, or of no use to a reader. */
const NOT_PLAIN = /^(id|name|quantity|purchasePrice|archived|isPlace)$|Ids?$|At$/;

export default defineTool({
  description: "An item's or place's whole record, contents, files and maintenance.",
  risk: "read",
  listed: true,
  input: z.object({
    id: z.string().describe("Here and everywhere: name, path, asset ID or UUID"),
    includeAttachments: z.enum(["photos", "documents", "all"]).optional(),
    find: z.string().optional().describe("Text to find in its manuals and receipts"),
    page,
  }),
  async run({ id, ...wanted }, context) {
    const { inventory, homebox, changes } = await context.workspace();
    const { thing, maintenance, caveat } = await readLive(await findThing(id, context), inventory);
    await atMost(
      MAX_HISTORY_WAIT_MS,
      changes.recorder.flush().catch(() => {}),
    );
    const { snapshot } = inventory;
    const history = historyOf(thing, snapshot, changes.journal);
    const text = [
      [snapshot.label(thing), ...statusOf(thing)].join(" | "),
      ...(caveat ? [caveat] : []),
      ...recordLines(thing, snapshot, inventory.currency).map(oneLine),
      `link: ${homebox.pageOf(thing)}`,
      ...section(
        "Custom fields",
        thing.fields.map((field) => `${field.name}: ${fieldValue(field)}`),
      ),
      ...section("Files", thing.attachments.map(fileLine)),
      ...section(
        "Maintenance",
        maintenance.map((entry) => maintenanceLine(entry, snapshot.currency)),
      ),
      ...section("Last moves", history.filter(isMove).slice(0, MAX_HISTORY_ROWS).map(happeningLine)),
      ...section("Last loans", history.filter(isLoan).slice(0, MAX_HISTORY_ROWS).map(happeningLine)),
      ...contentLines(thing, snapshot, inventory.currency),
    ].join("\n");
    if (caveat || Object.values(wanted).every((value) => value === undefined)) return text;
    const { attachmentBlocks } = await import("../attachments/attachment-blocks.ts");
    return [{ type: "text", text }, ...(await attachmentBlocks(thing, wanted, context))];
  },
});

async function readLive(
  known: Thing,
  inventory: Inventory,
): Promise<{ thing: Thing; maintenance: MaintenanceEntry[]; caveat?: string }> {
  try {
    const [thing, maintenance] = await Promise.all([inventory.live(known), inventory.maintenance(known.id)]);
    return { thing, maintenance };
  } catch (error) {
    if (errorKindOf(error) !== "unreachable" || known.readAt === 0) throw error;
    const age = ageOf(inventory.mirror.confirmedAt);
    return {
      thing: known,
      maintenance: [],
      caveat: `From the cache, ${age} old, without maintenance, and perhaps without some files. ${messageOf(error)}`,
    };
  }
}

/** Under Homebox's own keys, which are also what items_edit takes. Empty values are left out. */
function recordLines(thing: Thing, snapshot: Snapshot, currency: string): string[] {
  const tags = snapshot.tagsOf(thing).map(({ name }) => name);
  const total = thing.quantity === 1 ? "" : ` each, ${formatMoney(costOf(thing), currency)} in all`;
  const plain = Object.entries(thing).filter(
    ([key, value]) => value && typeof value !== "object" && !NOT_PLAIN.test(key),
  );
  return [
    !thing.isPlace && `quantity: ${thing.quantity}`,
    thing.purchasePrice !== 0 && `purchasePrice: ${formatPrice(thing.purchasePrice, currency)} ${currency}${total}`,
    tags.length > 0 && `tags: ${tags.join(", ")}`,
    ...plain.map(([key, value]) => `${key}: ${value}`),
    `type: ${snapshot.types.get(thing.typeId)?.name ?? "none"}, added ${localDay(thing.createdAt)}, changed ${localDay(thing.updatedAt)}`,
  ].filter((line) => line !== false);
}

function fileLine(file: Attachment): string {
  const kind = `${file.type}${file.primary ? ", primary" : ""}`;
  return `${clip(file.title, 120)} (${kind}) ${isLink(file) ? `${clip(file.path, 300)} ` : ""}id ${file.id}`;
}

function maintenanceLine(
  { name, completedDate, scheduledDate, cost, description }: MaintenanceEntry,
  currency: string,
): string {
  const when = completedDate ? `done ${completedDate}` : `due ${scheduledDate}`;
  return [name, when, Number(cost) !== 0 && `cost ${formatMoney(Number(cost), currency)}`, clip(description, 300)]
    .filter(Boolean)
    .join(" | ");
}

function section(title: string, rows: string[]): string[] {
  if (rows.length === 0) return [];
  const part = rows.length > MAX_ROWS ? ` (first ${MAX_ROWS} of ${rows.length})` : "";
  return [`${title}${part}:`, ...rows.slice(0, MAX_ROWS).map((row) => `- ${oneLine(row)}`)];
}

function contentLines(thing: Thing, snapshot: Snapshot, currency: string): string[] {
  const inside = snapshot.descendants(thing.id);
  if (inside.length === 0) return thing.isPlace ? ["Nothing is in it."] : [];
  const worth = worthOf(inside);
  const listed = inside.length <= MAX_ROWS ? inside : snapshot.children(thing.id);
  const rows = firstByPlace(listed, MAX_ROWS, snapshot).slice(0, MAX_ROWS);
  const part =
    rows.length < inside.length
      ? ` These are directly inside; items_search with where in:${snapshot.ref(thing)} lists all.`
      : "";
  return [
    `Contains ${plural(worth.count, "item")} at any depth, ${describeWorth(worth, currency)}.${part}`,
    ...rows.map((child) => rowOf(child, snapshot)),
  ];
}
