import { Failure, messageOf } from "../../base/failure.ts";
import { didYouMean, quote } from "../../base/text.ts";
import type { Visit } from "../companion.ts";
import type { Contact } from "../contact.ts";
import { Refusal } from "../http.ts";
import { dropSecrets } from "../secrets.ts";
import { checkDomain, checkReach, wordsIn } from "./guard.ts";
import type { Preset } from "./presets.ts";
import { api, askHome, noSuchEntity, type ServiceDomain, type State } from "./rest.ts";
import { servicesIn, stateRow } from "./states.ts";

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

/** Home Assistant answers 200 for an entity that does not exist, and a bare 400 for a service that does not. */
async function checkCall(
  contact: Contact,
  domain: string,
  service: string,
  body: Record<string, unknown>,
): Promise<void> {
  const [states, domains] = await Promise.all([
    api<State[]>(contact, "states"),
    api<ServiceDomain[]>(contact, "services"),
  ]);
  checkReach(contact.lab.env, domain, body, states);
  const services = Object.keys(servicesIn(domains, domain));
  if (!services.includes(service))
    throw new Failure(`${domain} has no service ${quote(service)}.${didYouMean(service, services)}`);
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
  await askHome(visit, (contact) => checkCall(contact, domain, service, json));
  let refused = false;
  const post = (contact: Contact): Promise<Answer> =>
    api<Answer>(contact, `services/${domain}/${service}${query}`, {
      method: "POST",
      json,
      advice: { 400: "Check the target and data: ha_list_services gives a domain's fields." },
    }).catch((error) => {
      refused = error instanceof Refusal && error.status < 500;
      throw error;
    });
  const answer = await askHome(visit, post, visit.lab.timeoutMs + ACTING_MS).catch((error) => {
    throw refused
      ? error
      : new Failure(`${messageOf(error)} It may have acted all the same: read the state before trying again.`);
  });
  const { changed_states, service_response } = Array.isArray(answer)
    ? { changed_states: answer, service_response: undefined }
    : answer;
  return {
    called: `${domain}.${service}`,
    response: dropSecrets(service_response),
    changed: changed_states.map(stateRow),
  };
}

export function callService(visit: Visit, call: ServiceCall): Promise<object> {
  const [domain, service] = [call.domain.trim().toLowerCase(), call.service.trim().toLowerCase()];
  checkDomain(visit.lab.env, domain);
  // The REST API takes the target among the data, and refuses the blanks that models send for unused keys.
  const target = Object.entries({ ...call.target, ...(call.entity_id && { entity_id: call.entity_id }) });
  const body = { ...call.data, ...Object.fromEntries(target.filter(([, value]) => value !== null && value !== "")) };
  return act(visit, domain, service, body, call.return_response ? "?return_response" : "");
}

/** The owner allowed it by listing it. A scene is still refused if it sets a lock, alarm or cover. */
export function runPreset(visit: Visit, { entity_id }: Preset): Promise<object> {
  return act(visit, entity_id.split(".")[0] as string, "turn_on", { entity_id });
}
