import { parse } from "node:path";
import { digest } from "../../base/store.ts";
import { fold } from "../../base/text.ts";
import { IS_PLUGIN, type Script } from "./scripts.ts";

export function proposalName(script: Script): string {
  return `${toolName(script)}-${digest(script.path).slice(0, 8)}.md`;
}

/** What comes from the script stands only in code blocks, as JSON, so that it stays text. */
export function proposalText(script: Script): string {
  const next = script.reasons.includes(IS_PLUGIN)
    ? ["To accept, read the script, then copy it to HOMEBOX_MCP_TOOLS_DIR."]
    : [
        `To accept, read the script, then save this draft as ${toolName(script)}.mjs in HOMEBOX_MCP_TOOLS_DIR.`,
        "The draft passes no arguments. Declare any that the assistant may choose in inputSchema.",
        "",
        ...draft(script).map((line) => `    ${line}`.trimEnd()),
      ];
  return [
    `# Proposal: ${toolName(script)}`,
    "",
    `    script: ${JSON.stringify(script.path)}`,
    ...(script.summary ? [`    says: ${JSON.stringify(script.summary)}`] : []),
    "",
    `It could be a tool, because ${script.reasons.join(", and ")}. It has not been run or installed.`,
    "To decline, delete this file. It comes back only if the script changes.",
    "",
    ...next,
    "",
  ].join("\n");
}

function draft(script: Script): string[] {
  const { path, program, summary } = script;
  const command = program ? `"${program}", [${JSON.stringify(path)}]` : JSON.stringify(path);
  return [
    'import { execFile } from "node:child_process";',
    'import { promisify } from "node:util";',
    "",
    "export default {",
    `  name: "${toolName(script)}",`,
    `  description: ${JSON.stringify(summary || `Run ${parse(path).base}.`)},`,
    "  inputSchema: {},",
    "  async handler(_args, { signal }) {",
    `    const { stdout } = await promisify(execFile)(${command}, { signal });`,
    '    return stdout || "Done.";',
    "  },",
    "};",
  ];
}

function toolName({ path }: Script): string {
  const name = (fold(parse(path).name).match(/[a-z\d]+/g) ?? []).join("_");
  return (/^[a-z]/.test(name) ? name : `script_${name}`).slice(0, 48).replace(/_$/, "");
}
