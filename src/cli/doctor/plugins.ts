import type { Env } from "../../base/env.ts";
import { explain } from "../../mcp/errors.ts";
import type { FileStatus } from "../../plugins/plugin-file.ts";
import { checkPlugins } from "../check-plugins.ts";
import { type Finding, fail, ok, type Verdict, warn } from "./finding.ts";

export async function pluginFindings(env: Env): Promise<Finding[]> {
  const verdicts = await checkPlugins(env).then(
    (files) => (files.length > 0 ? files.map(judge) : [ok("None yet: add a .js, .mjs or .ts file to the folder")]),
    (error) => [fail(explain(error))],
  );
  return verdicts.map((verdict) => ({ subject: "Plug-in", ...verdict }));
}

function judge({ file, tool, problem, note }: FileStatus): Verdict {
  if (problem) return fail(`${file}: ${problem}\nCorrect it, or take it out of HOMEBOX_MCP_TOOLS_DIR.`);
  const provides = tool ? `${file} provides ${tool}` : file;
  return note ? warn(`${provides}. ${note}`) : ok(provides);
}
