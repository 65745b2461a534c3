// Grouped totals through the built server with a warm mirror, beside a call that counts the same things.
// Usage: tsx bench/grouping.ts. homeboxes.ts says how to choose the sizes and the Homebox.
import { connect } from "../tests/support/client.ts";
import { homeboxes } from "./homeboxes.ts";
import { medianOf, ms, timed } from "./measure.ts";
import { MAX_GROUPING_MS, verdict } from "./targets.ts";

const RUNS = 9;
const CALLS: [tool: string, args: Record<string, unknown>][] = [
  ...["maker", "room", "place", "tag", "month", "age", "name", "room,tag"].map((groupBy): (typeof CALLS)[number] => [
    "items_search",
    { groupBy },
  ]),
  ["items_search", { groupBy: "room", sum: "value" }],
  ["items_search", { groupBy: "room", sort: "-price", limit: 1 }],
  ["reporting_spend_summary", { groupBy: "vendor" }],
  ["reporting_spend_summary", { groupBy: "tag" }],
];

for await (const homebox of homeboxes()) {
  const total = homebox.size;
  const server = await connect(homebox.env, { transport: "stdio" });
  const timeOf = (tool: string, args: Record<string, unknown>): Promise<number> =>
    medianOf(RUNS, () => timed(() => server.text(tool, args)));
  await server.text("items_search", { groupBy: "maker" });
  console.log(`${total} items. Counting them, with no groups: ${ms(await timeOf("items_search", { limit: 0 }))}`);
  const target = MAX_GROUPING_MS[total];
  for (const [tool, args] of CALLS) {
    const time = await timeOf(tool, args);
    console.log(
      `  ${tool} ${JSON.stringify(args)}: ${ms(time)} ${target ? verdict(`${target} ms`, time <= target) : ""}`,
    );
  }
  await server.close();
}
