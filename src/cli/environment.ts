import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { type Env, envText } from "../base/env.ts";
import { codeOf, Failure } from "../base/failure.ts";
import { packageFolder } from "../base/package-files.ts";
import { conceal } from "../mcp/errors.ts";

/** Only our own settings: other programs' `*_TOKEN_FILE` variables are none of our business. */
const SECRET = /^(HOMEBOX|MCP|HA|PIHOLE|UNIFI|NUT)_(\w+_)?(API_KEY(_\w+)?|TOKEN|PASSWORD|SECRET|HEADERS)$/;

/** What the package's own `.env` sets. That of the working directory may be in a stranger's repository. */
let dotEnv: Env = {};

/** Fills unset variables from `.env`. */
export function loadDotEnv(): void {
  const path = join(packageFolder, ".env");
  if (existsSync(path)) dotEnv = parseEnv(readText(path, ".env"));
  for (const [name, value] of Object.entries(dotEnv)) process.env[name] ||= value;
}

/** Whether a variable has the value that `.env` gives it. */
export function isFromDotEnv(env: Env, name: string): boolean {
  return envText(env, name) !== undefined && envText(env, name) === envText(dotEnv, name);
}

/** Replaces each secret's `NAME_FILE` with `NAME`, holding that file's text. */
export function resolveSecrets(env: Env): Env {
  const resolved = { ...env };
  for (const variable of Object.keys(env)) {
    const name = variable.replace(/_FILE$/, "");
    if (!SECRET.test(name)) continue;
    const path = name === variable ? undefined : envText(env, variable);
    if (path && envText(env, name)) throw new Failure(`${name} and ${variable} are both set. Keep one.`);
    if (path) resolved[name] = readSecret(path, variable);
    if (name !== variable) delete resolved[variable];
    conceal(resolved[name]?.trim() ?? "");
  }
  return resolved;
}

function readSecret(path: string, variable: string): string {
  const secret = readText(path, variable).replace(/\n+$/, "");
  // An empty token would count as none, and leave the server open.
  if (!secret.trim()) throw new Failure(`The file that ${variable} names is empty.`);
  return secret;
}

function readText(path: string, what: string): string {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    // The path stays out of the message: it may be the secret itself, put in the wrong variable.
    throw new Failure(`The file for ${what} cannot be read (${codeOf(error)}).`);
  }
  // Windows PowerShell's `>` writes UTF-16.
  if (text.includes("\0")) throw new Failure(`The file for ${what} is not UTF-8 text. Save it as UTF-8.`);
  return text.replace(/\r\n?/g, "\n");
}
