import { type ApiRequest, toRequest } from "../../generated/client.ts";
import type { Argument, Operation } from "../../generated/operations.ts";
import { decodeBase64 } from "../../src/base/bytes.ts";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { checkBody } from "../../src/homebox/bodies.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";

/** A raw tool's arguments, already coerced to its input schema. */
export type Args = Record<string, unknown>;

export interface RequestOptions {
  /** The body to lay the arguments over, such as the stored record for a PUT. Unknown keys in it are kept. */
  base?: object;
  signal?: AbortSignal;
}

/** Swaps each name, path, asset ID or URL for its id. `snapshot` is not asked for unless there is one to swap. */
export async function resolveReferences(
  operation: Operation,
  args: Args,
  snapshot: () => Snapshot | Promise<Snapshot>,
): Promise<Args> {
  const resolved = { ...args };
  let inventory: Snapshot | undefined;
  for (const [name, { reference }] of argumentsOf(operation)) {
    const value = args[name];
    if (!reference || value === undefined || value === null) continue;
    inventory ??= await snapshot();
    const ids: string[] = [];
    for (const text of [value].flat()) ids.push(inventory.resolve(String(text), reference).id);
    resolved[name] = Array.isArray(value) ? ids : ids[0];
  }
  return resolved;
}

/** Puts each argument where Homebox wants it. The body is checked now, so that no preview is given of a bad one. */
export async function buildRequest(
  operation: Operation,
  args: Args,
  { base, signal }: RequestOptions = {},
): Promise<ApiRequest> {
  const parts = { path: {} as Args, query: {} as Args };
  const fields: Args = { ...base };
  let body: unknown = fields;
  for (const [name, argument] of argumentsOf(operation)) {
    const given = args[name] === undefined ? argument.default : args[name];
    if (given === undefined) continue;
    checkPattern(operation, name, argument, given);
    if (argument.copyTo) fields[argument.copyTo] = given;
    if (argument.in === "path" || argument.in === "query") parts[argument.in][argument.key] = given;
    else if (argument.file === "content") fields[argument.key] = toFile(name, args);
    else if (argument.key === "") body = base ? Object.assign(fields, given) : given;
    else if (!argument.file) fields[argument.key] = given;
  }
  if (!operation.body) return toRequest(operation, parts, signal);
  const request = toRequest(operation, { ...parts, body }, signal);
  await checkBody(request, (key) => argumentNameOf(operation, key));
  return request;
}

function argumentsOf({ tool }: Operation): [string, Argument][] {
  return Object.entries(tool?.arguments ?? {});
}

function checkPattern({ tool }: Operation, name: string, { pattern }: Argument, value: unknown): void {
  const wrong = pattern && [value].flat().find((text) => !new RegExp(pattern).test(String(text)));
  if (wrong === undefined) return;
  throw new Failure(
    `${name} cannot be ${quote(String(wrong))}. It takes: ${tool?.input.properties?.[name]?.description}.`,
  );
}

/** Reads `…Base64`, and names the file by the `…Name` beside it. */
function toFile(name: string, args: Args): File {
  const bytes = decodeBase64(name, String(args[name]));
  if (bytes.length === 0) throw new Failure(`${name} is empty.`);
  return new File([bytes], String(args[name.replace(/Base64$/, "Name")] ?? "file"));
}

function argumentNameOf(operation: Operation, bodyKey: string): string {
  const found = argumentsOf(operation).find(([, argument]) => argument.in !== "path" && argument.key === bodyKey);
  return found?.[0] ?? bodyKey;
}
