import { Failure } from "../base/failure.ts";
import { isRecord, parseJson } from "../base/json.ts";
import { clip, didYouMean, nameKey, quote } from "../base/text.ts";
import type { Schema } from "./schema.ts";

export { parseJson } from "../base/json.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const OPENS_LIKE_JSON_LIST = /^\s*\[\s*["'{[]/;
const ADDING = /^(add(?!ress)|append|prepend|adjust|incre|extra$|more$|plus$|delta$)/;
const REMOVING = /^(remov|delet|decre|subtract|reduc|drop|untag|minus$)/;
/** n8n adds these to every call. */
const CLIENT_ARGUMENTS = ["toolCallId", "sessionId", "action", "chatInput", "tool"];

/** Brings a call's arguments to their declared types, or fails naming the first that cannot be. */
export function coerceArguments(args: unknown, schema: Schema): Record<string, unknown> {
  return toObject(isBlank(args, schema) ? {} : args, schema, "");
}

/** Gives `undefined` for "not given". */
function coerce(value: unknown, schema: Schema, path: string): unknown {
  if (schema.keepNull && (value === null || value === "null")) return null;
  if (isBlank(value, schema)) return undefined;
  switch (schema.type) {
    case "string":
      return schema.keepScalar && typeof value !== "string" && typeof value !== "object"
        ? value
        : toText(value, schema, path);
    case "number":
    case "integer":
      return toNumber(value, schema, path);
    case "boolean":
      return toBoolean(value, path);
    case "array":
      return toList(value, schema, path);
    case "object":
      return toObject(value, schema, path);
    default:
      // A plug-in's schema may leave the type open.
      return value;
  }
}

function isBlank(value: unknown, schema: Schema): boolean {
  if (value === undefined || value === null || value === "") return true;
  return typeof value === "string" && schema.type !== "string" && /^\s*(null\s*)?$/.test(value);
}

function toText(value: unknown, schema: Schema, path: string): string {
  if (typeof value === "object") throw wrongType(path, "text", value);
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new Failure(`${path} came as a number too long to keep its digits. Send it as text, in quotes.`);
  }
  const text = String(value);
  const { maxLength = Infinity } = schema;
  // The limit counts code points. One takes at most two UTF-16 units, so a far longer text needs no counting.
  if (text.length > maxLength && (text.length > 2 * maxLength || [...text].length > maxLength)) {
    throw new Failure(`${path} is too long: the limit is ${maxLength} characters.`);
  }
  return schema.enum ? toChoice(text, schema.enum, path) : text;
}

function toChoice(text: string, choices: readonly string[], path: string): string {
  if (choices.includes(text)) return text;
  const key = nameKey(text);
  const [match, ...others] = choices.filter((choice) => nameKey(choice) === key);
  if (match !== undefined && others.length === 0) return match;
  throw new Failure(`${path} must be one of ${choices.join(", ")}, not ${quote(text)}.`);
}

function toNumber(value: unknown, schema: Schema, path: string): number {
  const number = typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : value;
  if (typeof number !== "number" || !Number.isFinite(number)) {
    throw wrongType(path, "a plain number, such as 1234.5", value);
  }
  if (schema.type === "integer" && !Number.isSafeInteger(number)) throw wrongType(path, "a whole number", value);
  const { minimum = -Infinity, maximum = Infinity } = schema;
  if (number < minimum) throw new Failure(`${path} must be at least ${minimum}, not ${number}.`);
  if (number > maximum) throw new Failure(`${path} must be at most ${maximum}, not ${number}.`);
  return number;
}

function toBoolean(value: unknown, path: string): boolean {
  const word = typeof value === "object" ? "" : String(value).trim();
  if (/^(true|yes|y|1)$/i.test(word)) return true;
  if (/^(false|no|n|0)$/i.test(word)) return false;
  throw wrongType(path, "true or false", value);
}

function toList(value: unknown, schema: Schema, path: string): unknown[] | undefined {
  const entries = entriesOf(value, schema, path);
  const { items, maxItems = Infinity } = schema;
  if (entries.length > maxItems) throw new Failure(`${path} has ${entries.length} entries: the limit is ${maxItems}.`);
  if (!items) return entries;
  const given = entries
    .map((entry, index) => coerce(entry, items, `${path}[${index}]`))
    .filter((entry) => entry !== undefined);
  // `[""]` is a model filling a blank, while an empty list can mean "remove them all".
  return given.length === 0 && entries.length > 0 ? undefined : given;
}

function entriesOf(value: unknown, schema: Schema, path: string): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string") return [value];
  const parsed = value.trimStart().startsWith("[") ? parseJson(value) : undefined;
  if (Array.isArray(parsed)) return parsed;
  if (OPENS_LIKE_JSON_LIST.test(value)) throw new Failure(`${path} must be a list, and this text is not valid JSON.`);
  // A name may hold a comma, so only fixed choices are split.
  return schema.items?.enum?.every((choice) => !choice.includes(",")) ? value.split(",") : [value];
}

function toObject(value: unknown, schema: Schema, path: string): Record<string, unknown> {
  const given = typeof value === "string" ? parseJson(value) : value;
  if (!isRecord(given)) {
    throw new Failure(`${path || "arguments"} must be a JSON object${keysNote(schema, " with keys from: ")}.`);
  }
  const { properties, required = [] } = schema;
  if (!properties) return given;
  const prefix = path && `${path}.`;
  const result: Record<string, unknown> = {};
  for (const [key, entry] of Object.entries(given)) {
    const property = Object.hasOwn(properties, key) ? properties[key] : undefined;
    if (!property && !path && CLIENT_ARGUMENTS.includes(key)) continue;
    if (!property) throw unknownArgument(key, prefix, schema);
    const coerced = coerce(entry, property, prefix + key);
    if (coerced !== undefined) result[key] = coerced;
  }
  const missing = required.filter((key) => result[key] === undefined).map((key) => prefix + key);
  if (missing.length > 0) throw new Failure(`${missing.join(" and ")} ${missing.length > 1 ? "are" : "is"} required.`);
  return result;
}

function unknownArgument(key: string, prefix: string, schema: Schema): Failure {
  const hint = hintFor(clip(key, 100), Object.keys(schema.properties ?? {}));
  return new Failure(
    `Unknown argument ${quote(prefix + key)}.${hint} ${keysNote(schema, "Known: ") || "There are none"}.`,
  );
}

/** `addNotes` looks like `notes`, which would replace what was to be added to. Such a key is never suggested. */
function hintFor(key: string, known: string[]): string {
  const verb = verbOf(key);
  if (!verb) return didYouMean(key, known);
  const alike = known.filter((other) => verbOf(other) === verb);
  const suggestion = didYouMean(key, alike);
  if (suggestion) return suggestion;
  const resemblesPlainKey = didYouMean(key, known) !== "";
  if (!resemblesPlainKey) return "";
  return " A plain key replaces the whole value. For a part, items_edit takes appendNotes, addTags, removeTags and adjustQuantity, beside set.";
}

/** Whether a key's name says that it adds to a value, or takes from it. */
function verbOf(key: string): "add" | "remove" | undefined {
  const words = key
    .replace(/[A-Z][a-z]|[_-]/g, " $&")
    .toLowerCase()
    .split(/[ _-]+/);
  if (words.some((word) => ADDING.test(word))) return "add";
  return words.some((word) => REMOVING.test(word)) ? "remove" : undefined;
}

function keysNote(schema: Schema, lead: string): string {
  const keys = Object.keys(schema.properties ?? {});
  return keys.length > 0 ? lead + keys.join(", ") : "";
}

function wrongType(path: string, expected: string, value: unknown): Failure {
  const kind = Array.isArray(value) ? "a list" : "an object";
  return new Failure(`${path} must be ${expected}, not ${typeof value === "object" ? kind : quote(String(value))}.`);
}
