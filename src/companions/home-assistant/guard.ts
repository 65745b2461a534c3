import { type Env, envList } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import type { State } from "./rest.ts";

export const ENTITY_ID = /^[a-z0-9_]+\.[a-z0-9_]+$/;

/** Not scripts, scenes, automations or buttons: any of those can open a door. */
const DEFAULT_DOMAINS = ["light", "switch", "fan", "climate", "humidifier", "media_player"];
const GUARDED_DOMAINS = ["lock", "alarm_control_panel", "cover", "valve", "siren"];
/** Their services act on entities of any domain. */
const FORWARDING_DOMAINS = ["homeassistant", "scene"];
const WIDE_TARGETS = ["area_id", "device_id", "floor_id", "label_id"];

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

/** Refuses a call that would reach a lock, alarm or cover by another road: in its data, a scene or a group. */
export function checkReach(env: Env, domain: string, body: Record<string, unknown>, states: State[]): void {
  const allowed = allowedDomains(env);
  const barred = GUARDED_DOMAINS.filter((guarded) => !allowed.includes(guarded));
  const wide = WIDE_TARGETS.some((key) => key in body) || wordsIn(body.entity_id).includes("all");
  if (wide && barred.length > 0 && FORWARDING_DOMAINS.includes(domain)) {
    throw new Failure(`A ${domain} service needs each entity_id named, so that locks and covers can be left out.`);
  }
  const byId = new Map(states.map((state) => [state.entity_id, state]));
  const reached = new Set(wordsIn(body).filter((word) => byId.has(word)));
  for (const id of reached) {
    const [own = ""] = id.split(".");
    if (barred.includes(own)) {
      throw new Failure(`That would reach ${id}, and ${quote(own)} is not in HA_ALLOWED_DOMAINS. Nothing was called.`);
    }
    // Or `homeassistant.turn_on` would run any script.
    if (domain === "homeassistant" && own !== "group") checkDomain(env, own);
    for (const member of wordsIn(byId.get(id)?.attributes.entity_id)) reached.add(member);
  }
}
