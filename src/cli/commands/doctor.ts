import { once } from "node:events";
import { type Env, envFlag, envText } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { plural } from "../../base/text.ts";
import { name, version } from "../about.ts";
import type { Run } from "../command.ts";
import { check, type Finding } from "../doctor/finding.ts";
import { checkHomebox } from "../doctor/homebox.ts";
import { checkKeyExpiry } from "../doctor/key-expiry.ts";
import { checkMachine } from "../doctor/machine.ts";
import { pluginFindings } from "../doctor/plugins.ts";
import { checkSettings } from "../doctor/settings.ts";
import { readSettings } from "../settings.ts";

export const run: Run = async ({ args, env, signal }) => {
  if (args.length > 0) throw new Failure("doctor takes no arguments: it checks the settings in the environment.");
  const stopped = once(signal, "abort").then(() => Promise.reject(new Failure("Stopped before the last check.")));
  return Promise.race([report(env), stopped]);
};

async function report(env: Env): Promise<number> {
  print(`${name} ${version}, Node ${process.version}, ${process.platform} ${process.arch}\n`);
  const counts = { ok: 0, warn: 0, FAIL: 0, skip: 0 };
  for await (const { level, subject, text } of findings(env)) {
    counts[level]++;
    const lead = level.padEnd(6) + subject.padEnd(13);
    print(lead + text.replaceAll("\n", `\n${" ".repeat(lead.length)}`));
  }
  if (counts.FAIL > 0) print(`\n${plural(counts.FAIL, "problem")} to fix. Run this again afterwards.`);
  else print(counts.warn > 0 ? `\nReady, with ${plural(counts.warn, "warning")}.` : "\nAll is well.");
  return counts.FAIL > 0 ? 1 : 0;
}

async function* findings(env: Env): AsyncGenerator<Finding> {
  const settings = await check("Settings", () => checkSettings(env));
  yield settings;
  if (settings.level === "FAIL") return;
  const { connection, dataDir, transport } = readSettings(env);
  for await (const finding of checkHomebox(connection, transport === "http" && envFlag(env, "MCP_OAUTH", false))) {
    yield finding;
    if (finding.subject === "Key" && finding.level === "ok") yield* checkKeyExpiry(connection);
  }
  yield* checkMachine(env, dataDir);
  if (envText(env, "HOMEBOX_MCP_TOOLS_DIR")) yield* await pluginFindings(env);
}

function print(line: string): void {
  process.stdout.write(`${line}\n`);
}
