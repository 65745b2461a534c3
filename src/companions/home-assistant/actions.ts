import { Failure, messageOf } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import type { Visit } from "../companion.ts";
import type { Contact } from "../contact.ts";
import { Refusal } from "../http.ts";
import { dropSecrets } from "../secrets.ts";
import { checkDomain, checkReach, wordsIn } from "./guard.ts";
import type { Preset } from "./presets.ts";
import { api, askHome, noSuchEntity, type State } from "./rest.ts";
import { stateRow } from "./states.ts";

/** Home Assistant answers when the devices have, and some take their time. */
const ACTING_MS = 25_000;

export interface ServiceCall {
  domain: string;
  service: string;
  entity_id?: string;
  target?: Record<string, unknown>;
  data?: Record<string, unknown>;
  return_response?: boolean;
}

type Answer = State[] | { changed_states: State[]; service_response: unknown };

async function checkTargets(contact: Contact, domain: string, body: Record<string, unknown>): Promise<void> {
  const states = await api<State[]>(contact, "states");
  checkReach(contact.lab.env, domain, body, states);
  // Home Assistant answers 200 for an entity that does not exist.
  const known = new Set(["all", "none", ...states.map((state) => state.entity_id)]);
  const unknown = wordsIn(body.entity_id).find((id) => !known.has(id));
  if (unknown !== undefined) throw noSuchEntity(unknown, states);
}

async function act(
  visit: Visit,
  domain: string,
  service: string,
  json: Record<string, unknown>,
  query = "",
): Promise<object> {
  await askHome(visit, (contact) => checkTargets(contact, domain, json));
  let refused = false;
  const advice = { 400: "Check the service's name and data against ha_list_services." };
  const post = (contact: Contact): Promise<Answer> =>
    api<Answer>(contact, `services/${domain}/${service}${query}`, { method: "POST", json, advice }).catch((error) => {
      refused = error instanceof Refusal && error.status < 500;
      throw error;
    });
  const answer = await askHome(visit, post, visit.lab.timeoutMs + ACTING_MS).catch((error) => {
    if (refused) throw error;
    throw new Failure(`${messageOf(error)} It may have acted all the same: read the state before trying again.`);
  });
  const [changed, response] = Array.isArray(answer) ? [answer] : [answer.changed_states, answer.service_response];
  return { called: `${domain}.${service}`, response: dropSecrets(response), changed: changed.map(stateRow) };
}

export function callService(visit: Visit, call: ServiceCall): Promise<object> {
  const [domain, service] = [call.domain.trim().toLowerCase(), call.service.trim().toLowerCase()];
  checkDomain(visit.lab.env, domain);
  if (!/^\w+$/.test(service)) throw new Failure(`There is no service ${quote(service)}. Give a name such as turn_on.`);
  // The REST API takes the target among the data, and refuses the blanks that models send for unused keys.
  const target = Object.entries({ ...call.target, ...(call.entity_id && { entity_id: call.entity_id }) });
  const body = { ...call.data, ...Object.fromEntries(target.filter(([, value]) => value !== null && value !== "")) };
  return act(visit, domain, service, body, call.return_response ? "?return_response" : "");
}

/** The owner allowed it by listing it. A scene is still refused if it sets a lock, alarm or cover. */
export function runPreset(visit: Visit, { entity_id }: Preset): Promise<object> {
  return act(visit, entity_id.split(".")[0] as string, "turn_on", { entity_id });
}
