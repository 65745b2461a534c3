import type { Env } from "./env.ts";

export const HIDDEN = "[hidden]";

const SECRET_PART = /passw|passphrase|secret|token|credential|api_?key|authkey|privkey|bearer|cookie|webhook|vault/;
const SECRET_WORD =
  /(^|_)(\w*(?<!by|com)pass|pwd?|\w*keys?|psk|pin|salt|hash|auth|authorization|community|dsn|sid|session|jwt|pat|sig|signature|creds?)\d*(_|$)/;

/** For the keys of Homebox's API, whose naming is known. Hiding by `isSecretName` there would cost the owner data. */
export function isSecretProperty(key: string): boolean {
  return /(token|password|secret|api_?key)s?$/i.test(key);
}

/** For names that anyone may have chosen, so it errs towards hiding. */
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

const MIN_SECRET_CHARACTERS = 6;
const NAME = /(?<![\w.-])(?:(--[\w.-]{1,64}) +(?!-)|([\w.-]{1,64})\\?["']?[ \t]*[=:][ \t]*)/g;
const VALUE = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\\"[^"\n]*"|(?:(?:Bearer|Basic|Token) +)?[^\s&]+/iy;

/** Each matches the secret alone. Every repeat is bounded or anchored, since logs can be long. */
const SECRET_FORMS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)/gs,
  // The login in a URL.
  /(?<=:\/\/)[^\s/]{1,512}(?=@)/g,
  // A JSON Web Token.
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]+\.[\w-]*/g,
  /(?<=\bBearer )[\w.~+/=-]{8,}/gi,
  // Keys that their issuers mark with a prefix.
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|[sr]k[-_]|hf_|npm_|pypi-|tskey-|dckr_pat_|hvs\.|AIza|A[KS]IA)[\w-]{16,}/g,
  // A Telegram bot's token.
  /(?<!\d)\d{6,12}:[\w-]{30,}/g,
  // Whoever knows a webhook's address can use it.
  /(?<=\/(?:webhook\w{0,5}|hooks?)\/|\bhooks\.[\w.-]{1,64}\/)[\w/@.-]{8,}/gi,
  // A long random part of a URL's path, as in a ping or push address.
  /(?<=:\/\/\S{1,256}\/)(?=[\w-]{0,64}\d)(?=[\w-]{0,64}[a-z])(?![\w-]{0,64}[-_][a-z]{5,}\b)[\w-]{24,}/gi,
  // "The password is …", "password for admin: …".
  /(?<=\b(?:password|passphrase|secret|token|api key) (?:(?:is|for|of) [^:=\n]{0,48}[:=] {0,4}|(?:is|set to) (?=\S{0,64}\d)))\S+/gi,
];

/** Programs that take a password after a short option. */
const PASSWORD_OPTIONS = [
  /\bcurl\b.{0,512}? (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])(?=["']?[^\s:]{0,128}:)/g,
  /\b(?:sshpass|(?:docker|podman) login|mysql\w{0,8}|mariadb[\w-]{0,8}|mongo\w{0,8})\b.{0,512}?(?<= )-p ?/g,
  /\b(?:mosquitto_\w{3}|ipmitool)\b.{0,512}?(?<= )-P ?/g,
  /\b(?:redis|valkey)-cli\b.{0,512}?(?<= )-a ?/g,
];

type Span = [start: number, end: number];

/**
 * Hides the `known` secrets in free text, and whatever is written the way secrets are. All are found in the text as
 * it came, since hiding one first could hide the word that gives another away.
 */
export function scrub(text: string, known: string[] = []): string {
  const spans = [...knownSpans(text, known), ...formSpans(text), ...valueSpans(text)].sort(([a], [b]) => a - b);
  let shown = "";
  let from = 0;
  for (const [start, end] of spans) {
    if (start >= from) shown += text.slice(from, start) + HIDDEN;
    from = Math.max(from, end);
  }
  return shown + text.slice(from);
}

/** For a message that nobody has vetted: also hides secrets too short for `scrub` to tell from ordinary words. */
export function scrubStrictly(text: string, known: string[]): string {
  let shown = scrub(text, known);
  for (const secret of known) shown = shown.replaceAll(secret, HIDDEN);
  return shown.replace(/\b(Bearer|Basic) \S+/g, `$1 ${HIDDEN}`);
}

function* knownSpans(text: string, known: string[]): Iterable<Span> {
  for (const secret of known.filter(({ length }) => length >= MIN_SECRET_CHARACTERS)) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
      yield [at, at + secret.length];
    }
  }
}

function* formSpans(text: string): Iterable<Span> {
  for (const form of SECRET_FORMS) {
    for (const match of text.matchAll(form)) yield [match.index, match.index + match[0].length];
  }
}

/** The values that follow a secret's name or a password option. */
function* valueSpans(text: string): Iterable<Span> {
  const names = [...text.matchAll(NAME)].filter((match) => isSecretName(match[1] ?? match[2] ?? ""));
  const options = PASSWORD_OPTIONS.flatMap((option) => [...text.matchAll(option)]);
  const starts = [...names, ...options].map((match) => match.index + match[0].length).sort((a, b) => a - b);
  let end = 0;
  for (const start of starts) {
    VALUE.lastIndex = start;
    if (start < end || !VALUE.test(text)) continue;
    end = VALUE.lastIndex;
    yield [start, end];
  }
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
