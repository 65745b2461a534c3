import { Failure } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import type { Connection } from "../connection.ts";
import { runCommands } from "./socket.ts";

/** An entry of Home Assistant's entity registry. */
export interface RegistryEntry {
  entity_id: string;
  device_id: string | null;
  /** `switch_as_x` shows a switch as a lock, cover or light, and names that switch here. */
  options?: { switch_as_x?: { entity_id?: string } };
}

/** How entities hang together, which their states do not tell. */
export interface EntityRelations {
  registry: RegistryEntry[];
  /** The integration behind each entity, by its id. */
  sources: Record<string, { domain: string }>;
}

interface ResolvedTarget {
  referenced_entities: string[];
  missing_areas: string[];
  missing_devices: string[];
  missing_floors: string[];
  missing_labels: string[];
}

export async function readWiring(connection: Connection): Promise<EntityRelations> {
  const { results } = await runCommands(connection, ["config/entity_registry/list", "entity/source"]);
  const [registry, sources] = results as [EntityRelations["registry"]?, EntityRelations["sources"]?];
  if (registry && sources) return { registry, sources };
  throw new Failure(
    "It did not list its entity registry, which tells which switches work a lock or cover. Its config integration must be on. Nothing was called.",
  );
}

/** The entities in some areas, devices, floors or labels, as Home Assistant itself works them out. */
export async function entitiesIn(connection: Connection, target: Record<string, unknown>): Promise<string[]> {
  const { results } = await runCommands(connection, [{ type: "extract_from_target", target }]);
  const resolved = results[0] as ResolvedTarget | undefined;
  if (!resolved) {
    throw new Failure("It could not say which entities that target holds. Name each entity_id. Nothing was called.");
  }
  for (const kind of ["area", "device", "floor", "label"] as const) {
    const [missing] = resolved[`missing_${kind}s`];
    if (missing !== undefined) throw new Failure(`There is no ${kind}_id ${quote(missing)}. Nothing was called.`);
  }
  return resolved.referenced_entities;
}
