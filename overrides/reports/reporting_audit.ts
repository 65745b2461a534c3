import { z } from "zod";
import { plural } from "../../src/base/text.ts";
import { findKey, type Need } from "../../src/inventory/fields.ts";
import type { Narrow } from "../../src/inventory/inventory.ts";
import { formatMoney, sumMoney } from "../../src/inventory/money.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { needsOf, selects } from "../../src/inventory/where/filter.ts";
import { parseWhere, termsOf } from "../../src/inventory/where/syntax.ts";
import { valuableAbove } from "../../src/reports/audit.ts";
import { defineTool } from "../define.ts";
import { CHECKS, valuablesAmong } from "./audit-checks.ts";
import { someRows } from "./shared.ts";

const ROWS_OF_ALL = 20;
const ROWS_WHEN_NARROWED = 100;
const SECTION_BYTES = 6500;

const isItem = (thing: Thing): boolean => !thing.isPlace;

export default defineTool({
  description: "Find faults and insurance gaps, with fixes.",
  risk: "read",
  listed: true,
  input: z.object({ where: z.string().optional(), only: z.enum(["duplicates", "gaps", "strays"]).optional() }),
  async run({ where, only }, context) {
    const { inventory } = await context.workspace();
    const expression = parseWhere(where ?? "");
    const namesPrice = termsOf(expression).some(({ key }) => ["price", "id"].includes(findKey(key)?.name ?? ""));
    const priceThreshold = namesPrice ? undefined : valuableAbove(inventory.currency);
    const needs: Need[] = !only || only === "gaps" ? ["details", "photos", "files"] : ["details"];
    // Unless the filter asks about files, only those of the valuables matter.
    const narrow: Narrow = (things) =>
      needsOf(expression).has("files") ? things : valuablesAmong(things.filter(isItem), priceThreshold);
    const { snapshot, filter, caveats } = await inventory.filter(expression, context, needs, narrow);
    const items = snapshot.all.filter((thing) => isItem(thing) && selects(filter, thing));
    const scope = { snapshot, items, matches: filter.matches, priceThreshold };
    const sections = (only ? CHECKS[only] : Object.values(CHECKS).flat()).map((check) => {
      const section = check(scope);
      return { ...section, stake: sumMoney(section.findings.map(({ stake }) => stake)) };
    });
    const found = sections.filter(({ findings }) => findings.length > 0).sort((a, b) => b.stake - a.stake);
    const clean = sections
      .filter(({ findings }) => findings.length === 0)
      .map(({ title }) => title.replace(/^./, (letter) => letter.toLowerCase()));
    const most = where || only ? ROWS_WHEN_NARROWED : ROWS_OF_ALL;
    return [
      `Checked ${plural(items.length, "item")}. Amounts are in ${inventory.currency}.`,
      ...caveats,
      ...found.flatMap(({ title, findings, stake, footer = [] }) => [
        `${title} (${findings.length}, ${formatMoney(stake, inventory.currency)} at stake):`,
        ...someRows(
          findings.sort((a, b) => b.stake - a.stake),
          ({ text }) => text(),
          most,
          SECTION_BYTES * (only ? 1.5 : 1),
        ),
        ...footer,
      ]),
      ...(clean.length > 0 ? [`None found: ${clean.join("; ")}.`] : []),
    ].join("\n");
  },
});
