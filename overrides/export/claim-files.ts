import { Failure } from "../../src/base/failure.ts";
import { clip, plural } from "../../src/base/text.ts";
import { appraisalsIn } from "../../src/export/appraisals.ts";
import {
  type ClaimLine,
  claimLines,
  describeGaps,
  exhibitsIn,
  methodNotes,
  totalsOf,
} from "../../src/export/claim/lines.ts";
import { Spool } from "../../src/export/claim/spool.ts";
import type { Front } from "../../src/export/pages/print.ts";
import { MAX_LIVE_FILES } from "../../src/inventory/files.ts";
import { formatMoney } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isLost, isOwned, type Thing } from "../../src/inventory/thing.ts";
import { type ExportedFile, type ExportInput, itemsAmong } from "./writer.ts";

const MAX_GAPS_IN_REPLY = 12;
const MAX_NAMES_IN_REPLY = 10;

export async function claimPdf(input: ExportInput): Promise<ExportedFile> {
  const { workspace, snapshot, context } = input;
  const [{ gatherEvidence }, { claimReport }, { lines, front }] = await Promise.all([
    import("../../src/export/claim/evidence.ts"),
    import("../../src/export/claim/report.ts"),
    prepare(input),
  ]);
  const spool = await Spool.open(workspace.folder);
  try {
    const evidence = await gatherEvidence(exhibitsIn(lines), workspace.homebox, spool, context);
    const { pageCount, data } = await claimReport(lines, evidence, front, context);
    const describe = (): string[] => [
      `${summary(lines, snapshot)} ${plural(pageCount, "page")}, ${plural(evidence.size, "exhibit")}.`,
      ...thingsToCheck(lines, snapshot),
      ...(front.details.length > 0 ? [] : ["The address and policy number are left to write in. details prints them."]),
    ];
    return { data, describe, close: () => spool.close() };
  } catch (error) {
    await spool.close();
    throw error;
  }
}

export async function claimXlsx(input: ExportInput): Promise<ExportedFile> {
  const { claimWorkbook } = await import("../../src/export/claim/workbook.ts");
  const { lines, front } = await prepare(input);
  return {
    data: await claimWorkbook(lines, front),
    describe: () => [
      `${summary(lines, input.snapshot)} The exhibits themselves are in the PDF.`,
      ...thingsToCheck(lines, input.snapshot),
    ],
  };
}

async function prepare(input: ExportInput): Promise<{ lines: ClaimLine[]; front: Front }> {
  const { workspace, snapshot, front, valueField, context } = input;
  const selected = itemsAmong(input.things);
  const items: Thing[] = [];
  // In batches, since more at once would go by their files as last read.
  for (let at = 0; at < selected.length; at += MAX_LIVE_FILES) {
    const { things, caveats } = await workspace.inventory.withFiles(selected.slice(at, at + MAX_LIVE_FILES), context);
    if (caveats.length > 0)
      throw new Failure("Homebox is not answering, and a claim needs its files. None was written.");
    items.push(...things);
  }
  const appraisals = valueField ? appraisalsIn(valueField, items, snapshot) : undefined;
  const notes = [...methodNotes(snapshot.currency, appraisals), ...front.notes];
  return { lines: claimLines(items, snapshot, appraisals), front: { ...front, notes } };
}

function summary(lines: ClaimLine[], { currency }: Snapshot): string {
  const { paid, replacement, value } = totalsOf(lines);
  const money = (amount: number): string => formatMoney(amount, currency);
  return `Claim of ${plural(lines.length, "line")}: replacement cost ${money(replacement)} ${currency}, estimated present value ${money(value)}, paid ${money(paid)}.`;
}

/** The owner signs this, so they should hear of what may be too much, too little or unproven. */
function thingsToCheck(lines: ClaimLine[], snapshot: Snapshot): string[] {
  const items = lines.map(({ item }) => item);
  const claimed = new Set(items.map(({ id }) => id));
  const unmarked = items.filter((item) => !isLost(item));
  const leftInside = items
    .flatMap(({ id }) => snapshot.children(id))
    .filter((one) => isOwned(one) && !claimed.has(one.id));
  const losses = [...new Set(lines.map(({ loss }) => loss).filter(Boolean))];
  const undepreciated = lines.filter(({ basis }) => basis === "not depreciated").length;
  const gaps = describeGaps(lines);
  return [
    ...gaps.slice(0, MAX_GAPS_IN_REPLY).map((gap) => clip(gap, 300)),
    gaps.length > MAX_GAPS_IN_REPLY && `The claim names ${gaps.length - MAX_GAPS_IN_REPLY} more that cannot be shown.`,
    lines.length <= MAX_NAMES_IN_REPLY &&
      `Lines: ${lines.map(({ number, item }) => `${number} ${clip(item.name, 60)}`).join("; ")}.`,
    unmarked.length > 0 &&
      `Claimed but not marked lost: ${some(unmarked.map(({ name }) => name))}. Mark them with items_edit set={lost}, or leave them out with is:lost.`,
    leftInside.length > 0 && `Inside claimed things, but not claimed: ${some(leftInside.map(({ name }) => name))}.`,
    losses.length > 1 && `It covers more than one loss: ${some(losses)}. where lost:WORD picks one.`,
    undepreciated > 0 &&
      `${plural(undepreciated, "line is", "lines are")} not depreciated, for lack of usefulLife or a purchase date.`,
  ].filter((note) => note !== false);
}

function some(names: string[]): string {
  const shown = names.slice(0, MAX_NAMES_IN_REPLY).map((name) => clip(name, 60));
  return shown.join("; ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
