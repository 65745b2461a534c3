import { createHash } from "node:crypto";
import type { Operation, RawTool } from "../../generated/operations.ts";
import { Failure } from "../base/failure.ts";
import type { Risk } from "../mcp/tool.ts";
import type { Api } from "./api.ts";
import { pick, resolve } from "./description.ts";
import type { Endpoint } from "./endpoints.ts";
import { snakeCase, words } from "./names.ts";
import type { Override } from "./override.ts";
import { toolInput } from "./tool-input.ts";

export type Overrides = Record<string, Override>;

/** Cursor allows 60 characters for the server's name and the tool's together. */
const MAX_NAME_CHARACTERS = 48;
const ADMIN_PATHS = /^(group|(users|notifiers|actions)(\/|$))/;
const VERBS = { GET: "Get", POST: "Create or run", PUT: "Replace", PATCH: "Update", DELETE: "Delete" };

/** One row per endpoint: what the description says of it, joined with what `overrides/operations.ts` says. */
export function toRows(api: Api, overrides: Overrides): Operation[] {
  const stale = Object.keys(overrides).filter((id) => !api.endpoints.some((endpoint) => endpoint.id === id));
  if (stale.length > 0) {
    throw new Failure(`overrides/operations.ts names operations that Homebox does not have: ${stale.join(", ")}.`);
  }
  const rows = api.endpoints.map((endpoint) => toRow(endpoint, api, overrides));
  const names = rows.flatMap(({ tool }) => tool?.name ?? []);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Failure(`overrides/operations.ts: two operations are both named ${repeated}.`);
  return rows;
}

function toRow(endpoint: Endpoint, api: Api, overrides: Overrides): Operation {
  const { id, method, path, reply, body } = endpoint;
  const override = overrides[id];
  const risk = override?.risk ?? presumedRisk(endpoint);
  if (risk === "read" && presumedRisk(endpoint) !== "read" && !override?.noTool) {
    throw new Failure(`overrides/operations.ts: ${id} cannot be a read, since a read-only server would call it.`);
  }
  const decodedTwice = endpoint.parameters.filter((parameter) => parameter["x-decoded-twice"]).map(({ name }) => name);
  return {
    id,
    method,
    path,
    ...pick(endpoint, ["fixedQuery"]),
    ...(decodedTwice.length > 0 && { decodedTwice }),
    ...(body && { body: body.kind }),
    reply: reply.kind,
    ...(reply.csv && { csv: true }),
    ...(reply.shape && resolve(reply.shape, api.shapes).type === "array" && { list: true }),
    risk,
    confirm: risk !== "read" && (!override || method === "DELETE" || risk === "admin" || path.startsWith("actions/")),
    reviewed: override !== undefined,
    ...(!override?.noTool && {
      tool: {
        ...presumedWording(endpoint, api, overrides),
        ...pick(override ?? { risk }, ["name", "group", "description", "openWorld", "walksParents", "omit", "reveal"]),
        // A notifier's URL holds the password of the service that it posts to.
        ...(path.startsWith("notifiers") && { hide: ["url"] }),
        ...toolInput(endpoint, override, api.shapes),
      },
    }),
  };
}

export function isAdminPath(path: string): boolean {
  return ADMIN_PATHS.test(path);
}

function presumedRisk({ method, path, fixedQuery }: Endpoint): Risk {
  if (method === "GET" && !fixedQuery) return "read";
  return isAdminPath(path) ? "admin" : "destructive";
}

function presumedWording(
  { id, method, path, fixedQuery }: Endpoint,
  api: Api,
  overrides: Overrides,
): Pick<RawTool, "name" | "group" | "description"> {
  const [root = ""] = path.split("/");
  const sibling = api.endpoints.find((other) => other.path.split("/")[0] === root && overrides[other.id]?.group);
  const subject = words(path.replace(/\{.+?\}/g, "")).join(" ");
  return {
    name: shorten(snakeCase(id)),
    group: overrides[sibling?.id ?? ""]?.group ?? snakeCase(root),
    description: `${fixedQuery ? "Print" : VERBS[method]} ${subject}: Homebox's ${method} /${path}, not yet reviewed.`,
  };
}

function shorten(name: string): string {
  if (name.length <= MAX_NAME_CHARACTERS) return name;
  return `${name.slice(0, MAX_NAME_CHARACTERS - 5)}_${createHash("sha256").update(name).digest("hex").slice(0, 4)}`;
}
