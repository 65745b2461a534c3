import type { Env } from "../base/env.ts";

export const HIDDEN = "[hidden]";

const SECRET_PART = /passw|passphrase|secret|token|credential|api_?key|authkey|privkey|bearer|cookie|webhook|vault/;
const SECRET_WORD =
  /(^|_)(\w*(?<!by|com)pass|pwd?|\w*keys?|psk|pin|salt|hash|auth|authorization|community|dsn|sid|session|jwt|pat|sig|signature|creds?)\d*(_|$)/;

export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_");
  return SECRET_PART.test(words) || SECRET_WORD.test(words);
}

/** The values of the variables whose names say that they are secret. */
export function secretValues(variables: Env): string[] {
  return Object.entries(variables).flatMap(([name, value]) =>
    value && isSecretName(name) && name !== "PWD" ? [value.trim()] : [],
  );
}

/** This server's own. The rest of its environment holds look-alikes, such as `DESKTOP_SESSION=ubuntu`. */
export function ownSecrets(env: Env): string[] {
  const own = Object.entries(env).filter(([name]) => /^(HOMEBOX|MCP|HA|PIHOLE|UNIFI|NUT)_(?!\w*FILE$)/.test(name));
  return secretValues(Object.fromEntries(own));
}

const SHORTEST_KNOWN_SECRET = 6;
const NAME = /(?<![\w.-])(?:(--[\w.-]{1,64}) +(?!-)|([\w.-]{1,64})\\?["']?[ \t]*[=:][ \t]*)/g;
const VALUE = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\\"[^"\n]*"|(?:(?:Bearer|Basic|Token) +)?[^\s&]+/iy;

/** Hides the `known` secrets in free text, and whatever is written the way secrets are. */
export function scrub(text: string, known: string[] = []): string {
  const long = known.filter((secret) => secret.length >= SHORTEST_KNOWN_SECRET).sort((a, b) => b.length - a.length);
  return hideNamedValues(long.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text))
    .replace(/-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)/gs, HIDDEN)
    .replace(/(?<=:\/\/)[^\s/]{1,512}@/g, `${HIDDEN}@`)
    .replace(/(?<![\w-])eyJ[\w-]{8,}\.[\w-]+\.[\w-]*/g, HIDDEN)
    .replace(/(?<=\bBearer )[\w.~+/=-]{8,}|(?<=\/webhooks?\/)[\w/-]{8,}/gi, HIDDEN);
}

function hideNamedValues(text: string): string {
  let shown = "";
  let from = 0;
  for (const match of text.matchAll(NAME)) {
    if (match.index < from || !isSecretName(match[1] ?? match[2] ?? "")) continue;
    const start = match.index + match[0].length;
    VALUE.lastIndex = start;
    if (!VALUE.test(text)) continue;
    shown += text.slice(from, start) + HIDDEN;
    from = VALUE.lastIndex;
  }
  return shown + text.slice(from);
}

/** A copy of structured data without its secrets, at any depth. */
export function dropSecrets<T>(value: T): T {
  if (typeof value === "string") return scrub(value) as T;
  if (Array.isArray(value)) return value.map(dropSecrets) as T;
  if (value === null || typeof value !== "object") return value;
  // Lists of settings are often written as { name: "DB_PASSWORD", value: "…" }.
  const { name } = value as { name?: unknown };
  const namesSecret = typeof name === "string" && isSecretName(name);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      const secret = typeof inner !== "boolean" && (isSecretName(key) || (namesSecret && key === "value"));
      return [key, secret ? HIDDEN : dropSecrets(inner)];
    }),
  ) as T;
}
