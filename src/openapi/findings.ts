import { type Operation, operations } from "../../generated/operations.ts";
import { upstream } from "../../generated/upstream.ts";
import { Failure } from "../base/failure.ts";
import { parseJson } from "../base/json.ts";
import { findDrift, routeOf } from "../homebox/drift.ts";
import { toApi } from "./api.ts";
import { pick, reachable, type Shapes } from "./description.ts";
import { distil } from "./distil.ts";
import { isPlainPath, withoutProse } from "./plain.ts";
import { isAdminPath, toRows } from "./rows.ts";

const MAX_NEW_ROUTES = 100;
const OUTSIDE_REF = /"\$ref":"(?!#\/)/;
/** For an operation with no reviewed neighbour. A group of its own could not be named in TOOLSETS at start-up. */
const OTHER_GROUP = "server";

/** What a running Homebox's description means for the generated operations. */
export interface Findings {
  added: Operation[];
  /** The ids of generated operations that it no longer has. */
  removed: string[];
  /** How many new routes could not be made into tools. */
  skipped: number;
}

interface Swagger {
  paths: Record<string, Record<string, unknown>>;
  definitions: Shapes;
  parameters?: object;
  responses?: object;
}

export async function findingsIn(text: string): Promise<Findings> {
  const document = parseJson(text);
  const routes = findDrift(document).operations;
  // A stub or a cut-down file must not take the tools away.
  if (routes.removed.length > upstream.operations.length / 2) {
    throw new Failure("That is not Homebox's whole API description: it lacks most of the routes.");
  }
  const added: Operation[] = [];
  let skipped = routes.added.length;
  for (const route of routes.added.slice(0, MAX_NEW_ROUTES)) {
    // Each route is read by itself, so that a broken one costs no other.
    const rows = await rowsOf(route, document as Swagger).catch(() => []);
    const isTaken = rows.some(({ id }) => [...operations, ...added].some((other) => other.id === id));
    if (rows.length === 0 || isTaken) continue;
    added.push(...rows);
    skipped -= 1;
  }
  const removed = operations.filter((operation) => routes.removed.includes(routeOf(operation)));
  return { added, removed: removed.map(({ id }) => id), skipped };
}

async function rowsOf(route: string, document: Swagger): Promise<Operation[]> {
  const verb = route.slice(0, route.indexOf(" ")).toLowerCase();
  const path = route.slice(verb.length + 1);
  if (!isPlainPath(path)) return [];
  const paths = { [path]: pick(document.paths[path] ?? {}, [verb, "parameters"]) };
  const used = reachable([paths, document.parameters, document.responses], document.definitions);
  const excerpt = { ...document, paths, definitions: pick(document.definitions, [...used]) };
  if (OUTSIDE_REF.test(JSON.stringify(excerpt))) return [];
  const api = toApi(await distil(excerpt), {});
  return toRows(api, {}).map(withoutProse).map(asFound);
}

/** Nobody has seen even its name, and Homebox has GETs under these paths that sign in or give out a token. */
function asFound(row: Operation): Operation {
  const rootOf = ({ path }: Operation): string | undefined => path.split("/")[0];
  const neighbour = operations.find((other) => other.tool && rootOf(other) === rootOf(row));
  return {
    ...row,
    ...(isAdminPath(row.path) && { risk: "admin", confirm: true }),
    tool: row.tool && { ...row.tool, group: neighbour?.tool?.group ?? OTHER_GROUP },
  };
}
