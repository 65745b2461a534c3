import { z } from "zod";
import { parseJson } from "../homebox/json.ts";
import { type Incoming, Refusal } from "./http.ts";

export const NIL = "00000000-0000-0000-0000-000000000000";

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}

/** Homebox reads a missing key and `null` alike, as the type's empty value. */
function orElse<T>(schema: z.ZodType<T>, empty: T): z.ZodType<T> {
  return schema.nullish().transform((value) => value ?? empty);
}

/** The day as it is written, whatever the zone. A slashed date is month first. */
export function parseDay(text: string): string | undefined {
  const day = text
    .replace(/^(\d\d)\/(\d\d)\/(\d{4})$/, "$3-$1-$2")
    .replace(/T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/, "");
  if (day === "" || day === "0001-01-01") return "";
  return z.iso.date().safeParse(day).data;
}

export function parseAssetId(text: string): number | undefined {
  const digits = text.replaceAll("-", "");
  return /^\+?\d+$/.test(digits) ? Number(digits) : undefined;
}

export function isTrue(text: unknown): boolean {
  return typeof text === "string" && /^(1|t|T|true|True|TRUE)$/.test(text);
}

export const text = orElse(z.string(), "");
export const flag = orElse(z.boolean(), false);
export const amount = orElse(z.number(), 0);
export const whole = orElse(z.int(), 0);
export const day = text.transform(parseDay).pipe(z.string());
export const moment = z.iso.datetime({ offset: true }).nullish();
export const uuid = z.string().refine(isUuid).toLowerCase();
export const optionalId = uuid
  .nullable()
  .transform((id) => (id && id !== NIL ? id : undefined))
  .optional();
/** An empty asset ID is kept as -1, which differs from 0: only 0 is filled by `ensure-asset-ids`. */
export const assetNumber = z
  .union([z.string(), z.number()])
  .default(0)
  .transform((value) => (value === "" ? -1 : parseAssetId(String(value))))
  .pipe(z.number());

export function list<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return orElse(z.array(item), []);
}

export function readJson<T>({ body }: Incoming, schema: z.ZodType<T>, refusal?: Refusal): T {
  try {
    return schema.parse(parseJson(String(body)) ?? {});
  } catch {
    throw refusal ?? new Refusal();
  }
}

export async function readForm({ body, headers }: Incoming, refusal: Refusal): Promise<FormData> {
  try {
    return await new Response(body, { headers: { "content-type": headers["content-type"] ?? "" } }).formData();
  } catch {
    throw refusal;
  }
}

/** A few routes refuse any query key that they do not know, `tenant` included. */
export function readQuery({ query }: Incoming, key: string): string {
  if ([...query.keys()].some((other) => other.toLowerCase() !== key.toLowerCase())) throw new Refusal();
  return [...query.values()].at(-1) ?? "";
}

type Limits<T> = Partial<Record<keyof T & string, number>>;

export const NAME_LIMITS = { name: 255, description: 1000 };

export function invalid(form: string, failed: Record<string, string>): Refusal {
  const fields = Object.entries(failed).map(([key, rule]) => {
    const name = key.replace(/^url$|Id$|^./g, (part) => part.toUpperCase());
    return [name, `Key: '${form}.${name}' Error:Field validation for '${name}' failed on the '${rule}' tag`];
  });
  return new Refusal(422, "Validation Error", { fields: Object.fromEntries(fields) });
}

/** The first of Homebox's two checks. It counts characters, and names the keys at fault. */
export function checkForm<T>(form: string, values: T, required: (keyof T & string)[], limits: Limits<T> = {}): void {
  const failed = [
    ...required.filter((key) => !values[key]).map((key) => [key, "required"]),
    ...tooLong(values, limits, (value) => [...value].length).map((key) => [key, "max"]),
  ];
  if (failed.length > 0) throw invalid(form, Object.fromEntries(failed));
}

/** The second check, made while saving. It counts bytes, and names nothing. */
export function checkStored<T extends { name: string }>(values: T, limits: Limits<T> = {}): void {
  const over = tooLong(values, { ...NAME_LIMITS, ...limits }, Buffer.byteLength);
  if (values.name === "" || over.length > 0) throw new Refusal();
}

function tooLong<T>(values: T, limits: Limits<T>, size: (text: string) => number): string[] {
  const keys = Object.keys(limits) as (keyof Limits<T>)[];
  return keys.filter((key) => size(String(values[key] ?? "")) > Number(limits[key]));
}
