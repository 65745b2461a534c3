// Runs the official conformance suite in both protocol eras, then the Inspector's strict schema check.
// Both tools need Node 22 or later, so npx fetches them and they are no dependency of ours.
import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withDemo } from "../src/cli/demo.ts";
import { startService } from "../src/cli/serve.ts";
import { addFixtures } from "./conformance-fixtures.ts";

const CONFORMANCE = "@modelcontextprotocol/conformance@0.2.0-alpha.12";
const INSPECTOR = "@modelcontextprotocol/inspector@2.19.0";

/** Optional parts of the protocol that the server does not offer, with the scenarios or checks that need them. */
const NOT_OFFERED: Record<string, RegExp> = {
  "asking the client for input or sampling": /elicitation|sampling|^input-required-|-(undeclared|missing)-capability/,
  "logging to the client": /^logging-|-with-logging$/,
  completions: /^completion-/,
  "resource templates, subscriptions and binaries": /^resources-(templates|subscribe|unsubscribe|read-binary)/,
  "attachments in prompts": /^prompts-get-(embedded-resource|with-image)$/,
  "schema references and header arguments": /^json-schema-2020-12$|^http-custom-header-/,
};

interface Check {
  id: string;
  status: string;
  errorMessage?: string;
}

function npx(args: string[]): Promise<{ failed: boolean; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const env = { ...process.env, npm_config_loglevel: "error" };
    execFile("npx", ["--yes", ...args], { env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, stdout, stderr }),
    );
  });
}

function applies(name: string): boolean {
  return !Object.values(NOT_OFFERED).some((pattern) => pattern.test(name));
}

/** Gives the faults found. */
async function runSuite(url: string, revision: string): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), "conformance-"));
  const { stderr } = await npx([
    CONFORMANCE,
    "server",
    "--url",
    url,
    "--suite",
    "all",
    "--spec-version",
    revision,
    "-o",
    folder,
  ]);
  const all = await Promise.all(
    (await readdir(folder)).map(async (entry) => ({
      name: entry.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""),
      checks: JSON.parse(await readFile(join(folder, entry, "checks.json"), "utf8")) as Check[],
    })),
  );
  await rm(folder, { recursive: true });
  const scenarios = all.filter(({ name }) => applies(name));
  const checks = scenarios.flatMap((scenario) => scenario.checks).filter(({ id }) => applies(id));
  const passed = checks.filter(({ status }) => status === "SUCCESS");
  const faults = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
  console.log(
    `${revision}: ${passed.length} checks passed and ${faults.length} failed, in the ${scenarios.length} of ${all.length} scenarios that apply`,
  );
  return passed.length > 0
    ? faults.map(({ id, errorMessage }) => `${id}: ${errorMessage}`)
    : [`No check ran: ${stderr}`];
}

async function inspect(url: string, era: string): Promise<string[]> {
  const { failed, stdout, stderr } = await npx([
    INSPECTOR,
    "--cli",
    url,
    "--method",
    "tools/list",
    "--strict",
    "--protocol-era",
    era,
  ]);
  const isClean = !failed && stderr.trim() === "";
  console.log(`Inspector, ${era} era: ${isClean ? `${JSON.parse(stdout).tools.length} schemas clean` : "not clean"}`);
  return isClean ? [] : [stderr];
}

if (Number.parseInt(process.versions.node, 10) < 22) throw new Error("This check needs Node 22 or later.");
const settings = { MCP_TRANSPORT: "http", MCP_HTTP_PORT: "0", TOOLSETS: "all", ALLOW_ADMIN: "Y" };
const faults = await withDemo(settings, async (env) => {
  const { app, url = "", close } = await startService(env);
  const found = [...(await inspect(url, "legacy")), ...(await inspect(url, "modern"))];
  addFixtures(app.definition);
  found.push(...(await runSuite(url, "2025-11-25")), ...(await runSuite(url, "2026-07-28")));
  await close();
  return found;
});
console.log(`Not offered, so not checked: ${Object.keys(NOT_OFFERED).join("; ")}.`);
for (const fault of faults) console.log(`FAILED ${fault}`);
process.exit(faults.length > 0 ? 1 : 0);
