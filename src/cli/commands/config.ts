import { envText } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { didYouMean, quote, squash } from "../../base/text.ts";
import type { Run } from "../command.ts";
import { clients, type McpClient } from "../config/clients.ts";
import { describeServer, launch } from "../config/server.ts";

const WITH_SECRETS = "--with-secrets";

export const run: Run = async ({ args, env }) => {
  const client = findClient(args.filter((word) => word !== WITH_SECRETS).join(" "));
  const asked: string[] = [];
  const secret = (variable: string): string => {
    if (args.includes(WITH_SECRETS) && envText(env, variable)) return env[variable] as string;
    asked.push(variable);
    return client.prompt?.(variable) ?? placeholder(variable);
  };
  // Neither shows in `env`: the demo's address dies with this process, and a secret's file is named, not copied.
  const server = process.argv.includes("--demo") ? launch(["--demo"], {}) : describeServer(process.env, secret);
  const { text, advice } = client.snippet(server, asked);
  const notes = [
    advice,
    asked.length > 0 && !client.prompt && `Fill in ${asked.map(placeholder).join(" and ")} first.`,
    asked.some((variable) => envText(env, variable)) && `Secrets that are set here are printed with ${WITH_SECRETS}.`,
    "env" in server && server.env.READONLY === "Y" && "To let the assistant make changes, set READONLY to N.",
  ];
  process.stdout.write(`${text}\n`);
  process.stderr.write(`\n${notes.filter(Boolean).join("\n")}\n`);
  return 0;
};

function placeholder(variable: string): string {
  return `YOUR_${variable}`;
}

function findClient(wanted: string): McpClient {
  const found = Object.entries(clients).find(([name]) => squash(name) === squash(wanted));
  if (found) return found[1];
  const names = Object.keys(clients);
  const problem = wanted ? `Unknown client ${quote(wanted)}.${didYouMean(wanted, names)}` : "Name a client.";
  throw new Failure(`${problem} Usage: homebox-mcp config <${names.join("|")}> [${WITH_SECRETS}]`);
}
