import { parseWebUrl } from "./addresses.ts";
import { Failure } from "./failure.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** A setting's text. Blank counts as unset. */
export function envText(env: Env, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

export function envFlag(env: Env, name: string, fallback: boolean): boolean {
  const value = envText(env, name);
  if (value === undefined) return fallback;
  if (/^(y|yes|true|1)$/i.test(value)) return true;
  if (/^(n|no|false|0)$/i.test(value)) return false;
  throw new Failure(`${name} must be Y or N, not "${value}".`);
}

export function envCount(env: Env, name: string, fallback: number): number {
  const value = envText(env, name);
  if (value === undefined) return fallback;
  if (!/^\d+$/.test(value)) throw new Failure(`${name} must be a whole number, not "${value}".`);
  return Number(value);
}

/** A comma-separated setting. */
export function envList(env: Env, name: string): string[] {
  return (env[name] ?? "")
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);
}

export function envBetween(env: Env, variable: string, fallback: number, min: number, max = Infinity): number {
  const value = envCount(env, variable, fallback);
  if (value >= min && value <= max) return value;
  throw new Failure(`${variable} must be at ${value < min ? `least ${min}` : `most ${max}`}, not ${value}.`);
}

/** An address that others are built on, without its trailing slash. */
export function envBaseUrl(env: Env, variable: string): string | undefined {
  const text = envText(env, variable);
  if (text === undefined) return undefined;
  const url = parseWebUrl(text);
  if (!url || url.username || url.password || url.search || url.hash) {
    throw new Failure(`${variable} must be a plain address that starts with http:// or https://.`);
  }
  return (url.origin + url.pathname).replace(/\/+$/, "");
}
