import { type Env, envList } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import type { EntityRelations } from "./home.ts";
import type { State } from "./rest.ts";

export const ENTITY_ID = /^[a-z0-9_]+\.[a-z0-9_]+$/;

/** Not scripts, scenes, automations or buttons: any of those can open a door. */
const DEFAULT_DOMAINS = ["light", "switch", "fan", "climate", "humidifier", "media_player"];
const GUARDED_DOMAINS = ["lock", "alarm_control_panel", "cover", "valve", "siren"];
/** Their entities run whatever actions the owner wrote, as a script does. */
const SCRIPTED_INTEGRATIONS = ["template", "universal"];

function allowedDomains(env: Env): string[] {
  const listed = envList(env, "HA_ALLOWED_DOMAINS").map((domain) => domain.toLowerCase());
  return listed.length > 0 ? listed : DEFAULT_DOMAINS;
}

export function checkDomain(env: Env, domain: string): void {
  const allowed = allowedDomains(env);
  if (allowed.includes(domain)) return;
  throw new Failure(
    `Services in ${quote(domain)} are not allowed, and nothing was called. Allowed: ${allowed.join(", ")}. Only the owner can change that, in HA_ALLOWED_DOMAINS.`,
  );
}

/** Every word in a value, its keys included, in the form that Home Assistant compares. */
export function wordsIn(value: unknown): string[] {
  if (typeof value === "string") return value.split(",").map((word) => word.trim().toLowerCase());
  if (value === null || typeof value !== "object") return [];
  return (Array.isArray(value) ? value : Object.entries(value)).flatMap(wordsIn);
}

export function domainOf(entityId: string): string {
  return entityId.split(".")[0] ?? "";
}

/** The locks, alarms, covers, valves and sirens that the owner has not allowed. */
export function barredEntities(env: Env, states: State[]): string[] {
  const allowed = allowedDomains(env);
  const barred = GUARDED_DOMAINS.filter((domain) => !allowed.includes(domain));
  return states.map((state) => state.entity_id).filter((id) => barred.includes(domainOf(id)));
}

/** Knows every visible road from an entity to a barred one: scenes, groups, wrappers, relays and templates. */
export class Guard {
  readonly #allowed: string[];
  readonly #sources: EntityRelations["sources"];
  /** What acting on an entity acts on in its turn. */
  readonly #members = new Map<string, string[]>();
  /** The barred entity that an entity is, or works. */
  readonly #works = new Map<string, string>();

  constructor(env: Env, states: State[], { registry, sources }: EntityRelations) {
    this.#allowed = allowedDomains(env);
    this.#sources = sources;
    for (const { entity_id, attributes } of states) {
      this.#members.set(entity_id, wordsIn([attributes.entity_id, attributes.group_entities]));
    }
    for (const id of barredEntities(env, states)) this.#works.set(id, id);

    const barredByDevice = new Map<string, string>();
    for (const { entity_id, device_id, options } of registry) {
      const wrapped = options?.switch_as_x?.entity_id;
      if (wrapped) this.#members.set(entity_id, [wrapped]);
      if (this.#works.get(entity_id) !== entity_id) continue;
      if (wrapped) this.#works.set(wrapped, entity_id);
      // A wrapper names its one relay, so the other channels of that board stay free.
      else if (device_id) barredByDevice.set(device_id, entity_id);
    }
    for (const { entity_id, device_id } of registry) {
      const barred = device_id && barredByDevice.get(device_id);
      if (barred && domainOf(entity_id) === "switch") this.#works.set(entity_id, barred);
    }
  }

  /** Why a service of `domain` may not act on an entity, if it may not. */
  objection(domain: string, entityId: string): string | undefined {
    const reached = new Set([entityId]);
    for (const id of reached) {
      const barred = this.#works.get(id);
      if (barred) return `it would reach ${barred}, and ${quote(domainOf(barred))} is not in HA_ALLOWED_DOMAINS`;
      // Or `homeassistant.turn_on` would run any script.
      if (domain === "homeassistant" && ![...this.#allowed, "group"].includes(domainOf(id))) {
        return `services in ${quote(domainOf(id))} are not allowed by HA_ALLOWED_DOMAINS`;
      }
      if (SCRIPTED_INTEGRATIONS.includes(this.#sources[id]?.domain ?? "") && !this.#mayRunScripts(id)) {
        return `${id} runs a script, which could reach a lock or cover, and "script" is not in HA_ALLOWED_DOMAINS`;
      }
      for (const member of this.#members.get(id) ?? []) reached.add(member);
    }
    return undefined;
  }

  #mayRunScripts(id: string): boolean {
    return this.#allowed.includes("script") || GUARDED_DOMAINS.includes(domainOf(id));
  }
}
