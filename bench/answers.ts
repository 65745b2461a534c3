// The search score and the 25 everyday jobs, on the sample household. TEST_HOMEBOX_URL names a real Homebox.
import { setUp } from "../tests/attachments/setup.ts";
import { runOwnerJobs } from "../tests/support/owner-jobs.ts";
import { scoreSearch } from "../tests/support/search-score.ts";
import { median } from "./measure.ts";

const server = await setUp({ household: true });
for (const withAlternates of [false, true]) {
  const { missed, tokens, total } = await scoreSearch(server, server.homebox, withAlternates);
  console.log(
    `Search ${withAlternates ? "with alternateNames" : "on the query alone"}: ${total - missed.length} of ${total}, median reply ${median(tokens)} tokens`,
  );
  console.log(`  missed: ${missed.join(", ") || "none"}`);
}

const results = await runOwnerJobs(server, server.homebox, server.inbox);
const sum = (key: "calls" | "tokens"): number => results.reduce((total, result) => total + result[key], 0);
console.log(
  `Jobs: ${results.filter(({ problem }) => !problem).length} of ${results.length} right, in ${sum("calls")} calls and ${sum("tokens")} tokens`,
);
for (const { job, calls, tokens, problem = "right" } of results)
  console.log(`  ${job.padEnd(38)}${calls} ${String(tokens).padStart(6)}  ${problem}`);
await server.close();
