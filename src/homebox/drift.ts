import { operations as called, type Operation } from "../../generated/operations.ts";
import { upstream } from "../../generated/upstream.ts";
import { Failure } from "../base/failure.ts";
import { isRecord } from "../base/json.ts";

const METHODS = ["get", "post", "put", "patch", "delete"];

interface Swagger {
  paths?: Record<string, object>;
  definitions?: Record<string, { properties?: object }>;
}

export interface Difference {
  added: string[];
  removed: string[];
}

export interface Drift {
  /** Such as `GET /v1/tags`. */
  operations: Difference;
  /** Such as `repo.EntityOut.location`. Only the shapes that the client knows are compared. */
  fields: Difference;
}

/** How the description that a Homebox serves at `/swagger/doc.json` differs from the one we were generated from. */
export function findDrift(document: unknown): Drift {
  const { paths, definitions } = (document ?? {}) as Swagger;
  if (!paths || !definitions)
    throw new Failure("That is not Homebox's API description: it lacks paths or definitions.");
  const operations = Object.entries(paths).flatMap(([path, item]) =>
    METHODS.filter((verb) => isRecord(item) && verb in item).map((verb) => `${verb.toUpperCase()} ${path}`),
  );
  // The generator cuts the links between Homebox's database rows, so those would always look new.
  const shapes = Object.keys(upstream.fields).filter((name) => !name.startsWith("ent."));
  const fields = (keysOf: (shape: string) => string[] | undefined): string[] =>
    shapes.flatMap((shape) => (keysOf(shape) ?? []).map((key) => `${shape}.${key}`));
  const routes = difference(upstream.operations, operations);
  const calledRoutes = new Set(called.map(routeOf).map(withoutPlaceholderNames));
  const isCalled = (route: string): boolean => calledRoutes.has(withoutPlaceholderNames(route));
  return {
    // Homebox's description has wrong routes, which our overlay corrects. An upstream fix to one changes nothing for us.
    operations: {
      added: routes.added.filter((route) => !isCalled(route)),
      removed: routes.removed.filter(isCalled),
    },
    fields: difference(
      fields((shape) => upstream.fields[shape]),
      fields((shape) => Object.keys(definitions[shape]?.properties ?? {})),
    ),
  };
}

export function routeOf({ method, path }: Operation): string {
  return `${method} /v1/${path}`;
}

/** `/tags/{id}` and `/tags/{tagId}` are one route. */
function withoutPlaceholderNames(route: string): string {
  return route.replace(/\{[^{}]*\}/g, "{}");
}

function difference(ours: string[], theirs: string[]): Difference {
  const onlyIn = (these: string[], others: string[]): string[] => {
    const known = new Set(others.map(withoutPlaceholderNames));
    return these.filter((name) => !known.has(withoutPlaceholderNames(name))).sort();
  };
  return { added: onlyIn(theirs, ours), removed: onlyIn(ours, theirs) };
}
