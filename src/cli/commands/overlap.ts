import { Failure } from "../../base/failure.ts";
import { findOverlaps, overlapReport } from "../../plugins/overlap.ts";
import type { Run } from "../command.ts";
import { withTools } from "../one-shot.ts";

export const run: Run = async ({ args, env, signal }) => {
  if (args.some((word) => word !== "--all")) throw new Failure("overlap takes no argument but --all.");
  const all = args.length > 0;
  return withTools({ env, signal }, async (_call, { definition, plugins }) => {
    const left = (plugins?.files() ?? []).filter(({ tool }) => !tool);
    const lines = [
      overlapReport(await findOverlaps(definition.catalogue, all)),
      ...left.map(({ file, problem }) => `Not compared: ${file}. ${problem}`),
      ...(all ? [] : ["Plug-ins were compared with every tool. --all also compares built-in tools with each other."]),
    ];
    process.stdout.write(`${lines.join("\n")}\n`);
    return 0;
  });
};
