import { z } from "zod";
import { oneLine, plural } from "../../src/base/text.ts";
import { formatMoney, sumMoney } from "../../src/inventory/money.ts";
import { dayTest } from "../../src/inventory/where/values.ts";
import { defineTool } from "../define.ts";
import { someRows } from "./shared.ts";

const MAX_ROWS = 100;
const MAX_BYTES = 20_000;

export default defineTool({
  description: "The history of completed maintenance, repairs and services, newest first, with their total cost.",
  risk: "read",
  input: z.object({
    where: z.string().optional().describe("Which things, such as id:Car or in:Garage"),
    done: z.string().optional().describe("When: 2024, 2024-05 or 2022..2023"),
  }),
  // Like spend, it counts what has since been sold or archived. Places have upkeep too.
  async run({ where, done }, context) {
    const isInTime = done ? dayTest({ operator: "", text: done, quoted: false }, "done") : Boolean;
    const { inventory } = await context.workspace();
    const [{ snapshot, things, caveats }, maintenance] = await Promise.all([
      inventory.select(where, context, { scope: () => true }),
      inventory.maintenance(),
    ]);
    const selected = new Map(things.map((thing) => [thing.id, thing]));
    const rows = maintenance
      .flatMap(({ itemID, name, completedDate, cost }) => {
        const thing = selected.get(itemID);
        return thing && isInTime(completedDate) ? [{ thing, name, day: completedDate, cost: Number(cost) }] : [];
      })
      .sort((a, b) => b.day.localeCompare(a.day));
    const total = `${formatMoney(sumMoney(rows.map(({ cost }) => cost)), inventory.currency)} ${inventory.currency}`;
    const unpriced = rows.filter(({ cost }) => cost === 0).length;
    return [
      `${plural(rows.length, "task")} done, costing ${total}${unpriced > 0 ? ` (${unpriced} with no cost)` : ""}.`,
      ...caveats,
      ...someRows(
        rows,
        ({ thing, name, day, cost }) =>
          oneLine(
            [snapshot.label(thing), name, day, cost !== 0 && formatMoney(cost, snapshot.currency)]
              .filter(Boolean)
              .join(" | "),
          ),
        MAX_ROWS,
        MAX_BYTES,
      ),
    ].join("\n");
  },
});
