import { z } from "zod";
import { addDays, daysBetween, requireDay } from "../../src/base/dates.ts";
import { messageOf } from "../../src/base/failure.ts";
import { oneLine, plural } from "../../src/base/text.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import {
  type Chore,
  type Dated,
  type Expiry,
  expiries,
  isKept,
  loansOut,
  openChores,
  warrantyEnds,
} from "../../src/inventory/agenda.ts";
import {
  conventionText,
  expiryText,
  hasMinimums,
  isLent,
  isLow,
  minStock,
  NO_MINIMUMS,
  repeatOf,
} from "../../src/inventory/conventions.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { someRows } from "./shared.ts";

const MAX_ROWS = 100;
const SECTION_BYTES = 8000;

export default defineTool({
  description: "Warranties ending, what expires, maintenance due, loans out, low stock.",
  risk: "read",
  listed: true,
  input: z.object({
    days: z.int().min(0).optional().describe("Default 30"),
    from: z.string().optional().describe("Default today"),
    where: z.string().optional(),
  }),
  async run(args, context) {
    const from = requireDay("from", args.from ?? "today");
    const until = addDays(from, Math.min(args.days ?? 30, daysBetween(from, "9999-12-31")));
    const { inventory } = await context.workspace();
    const [{ snapshot, things, caveats }, maintenance] = await Promise.all([
      inventory.select(args.where, context, { scope: isKept }),
      inventory.maintenance().catch((error: unknown) => {
        if (errorKindOf(error) !== "unreachable") throw error;
        return `Maintenance is unknown: it is read live. ${messageOf(error)}`;
      }),
    ]);
    const section = <Row>(
      title: string,
      rows: Row[],
      partsOf: (row: Row) => [Thing, ...string[]],
      empty = "none.",
    ): string[] => {
      const lineOf = (row: Row): string => {
        const [thing, ...parts] = partsOf(row);
        return oneLine([snapshot.label(thing), ...parts].filter(Boolean).join(" | "));
      };
      if (rows.length === 0) return [`${title}: ${empty}`];
      return [`${title} (${rows.length}):`, ...someRows(rows, lineOf, MAX_ROWS, SECTION_BYTES)];
    };
    const isComing = ({ day }: Dated): boolean => day >= from && day <= until;
    const late = (day: string): string => (day && day < from ? `${plural(daysBetween(day, from), "day")} late` : "");
    const choreParts = ({ thing, day, entry }: Chore): [Thing, ...string[]] => {
      const repeat = repeatOf(entry.description);
      const every = repeat ? `every ${plural(repeat.count, repeat.unit)}` : "";
      return [thing, entry.name, day, late(day), every, entry.completedDate && `last done ${entry.completedDate}`];
    };
    const expiryParts = ({ thing, day }: Expiry): [Thing, ...string[]] => [
      thing,
      expiryText(thing),
      day ? "" : "not YYYY-MM-DD, so not checked",
    ];
    const dated = expiries(things);
    const expired = dated.filter(({ day }) => day !== "" && day < from).reverse();
    const expiring = dated.filter(({ firstDay, day }) => day === "" || (day >= from && firstDay <= until));
    const chores = typeof maintenance === "string" ? [] : openChores(things, maintenance);
    const kept = snapshot.all.filter(isKept);
    const shortfall = (thing: Thing): number => (minStock(thing) ?? 0) - thing.quantity;
    return [
      `From ${from} to ${until}.`,
      ...caveats,
      ...section("Warranties ending", warrantyEnds(things).filter(isComing), ({ thing, day }) => [thing, day]),
      ...section(
        "Expiring",
        expiring,
        expiryParts,
        kept.some(expiryText) ? undefined : "no dates recorded. To set one: items_edit set={expires}",
      ),
      ...(expired.length > 0 ? section("Already expired", expired, expiryParts) : []),
      ...(typeof maintenance === "string"
        ? [maintenance]
        : [
            ...section(
              "Maintenance overdue",
              chores.filter(({ day }) => day < from),
              choreParts,
            ),
            ...section("Maintenance due", chores.filter(isComing), choreParts),
          ]),
      ...section(
        "Loans out",
        loansOut(things),
        ({ thing, day }) => {
          const due = conventionText(thing, "dueBack");
          return [
            thing,
            `lent to ${conventionText(thing, "lentTo")}`,
            due && `due ${due}`,
            late(day) || (due && !day ? "not YYYY-MM-DD, so not checked" : ""),
          ];
        },
        kept.some(isLent) ? undefined : "none recorded. To record one: items_edit set={lentTo,dueBack}",
      ),
      ...section(
        "Low stock",
        things.filter(isLow).sort((a, b) => shortfall(b) - shortfall(a)),
        (thing) => [thing, `${thing.quantity} of min ${minStock(thing)}`],
        hasMinimums(kept) ? undefined : NO_MINIMUMS,
      ),
    ].join("\n");
  },
});
