// Grouped totals through the built server with a warm mirror, beside a call that counts the same things.
// Usage: tsx bench/grouping.ts [items…]. TEST_HOMEBOX_URL names a real Homebox.
import { connect } from "../tests/support/client.ts";
import { startHomebox } from "../tests/support/homebox.ts";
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

const sizes = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MAX_GROUPING_MS);
for (const total of sizes.map(Number)) {
  const homebox = await startHomebox({ total });
  const server = await connect(homebox.env, { transport: "stdio" });
  const timeOf = (tool: string, args: Record<string, unknown>): Promise<number> =>
    medianOf(RUNS, () => timed(() => server.text(tool, args)));
  await expectLoaded(server);
  console.log(`${total} items. Counting them, with no groups: ${ms(await timeOf("items_search", { limit: 0 }))}`);
  const target = MAX_GROUPING_MS[total];
  for (const [tool, args] of CALLS) {
    const time = await timeOf(tool, args);
    console.log(
      `  ${tool} ${JSON.stringify(args)}: ${ms(time)} ${target ? verdict(`${target} ms`, time <= target) : ""}`,
    );
  }
  await server.close();
  await homebox.close();
}

/** The first load of a large collection may outlast a call. */
async function expectLoaded(server: Awaited<ReturnType<typeof connect>>): Promise<void> {
  for (let tries = 0; tries < 30; tries++) {
    const { isError, text } = await server.call("items_search", { groupBy: "maker" });
    if (!isError && !text.includes("Incomplete")) return;
  }
  throw new Error("The mirror did not finish loading.");
}
