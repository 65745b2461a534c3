import { join } from "node:path";
import { Failure, messageOf } from "../../base/failure.ts";
import { dataDirOf } from "../../base/folders.ts";
import { dropSecrets } from "../../base/secrets.ts";
import { quote } from "../../base/text.ts";
import { Tokens } from "../../changes/journal/tokens.ts";
import type { Connection } from "../connection.ts";
import { HttpError } from "../http.ts";
import type { LabContext } from "../integration.ts";
import { barredEntities, checkDomain, domainOf, Guard, wordsIn } from "./guard.ts";
import { entitiesIn, readWiring } from "./home.ts";
import type { Preset } from "./presets.ts";
import { api, askHome, noSuchEntity, type State } from "./rest.ts";
import { stateRow } from "./states.ts";

/** Home Assistant answers when the devices have, and some take their time. */
const ACTING_MS = 25_000;
const WIDE_KEYS = ["area_id", "device_id", "floor_id", "label_id"];

export interface ServiceArgs {
  domain?: string;
  service?: string;
  entity_id?: string;
  target?: Record<string, unknown>;
  data?: Record<string, unknown>;
  return_response?: boolean;
  confirm?: string;
}

interface Call {
  domain: string;
  service: string;
  /** The REST API takes the target among the data. */
  body: Record<string, unknown>;
  wantsResponse?: boolean;
}

type Answer = State[] | { changed_states: State[]; service_response: unknown };

export async function callService(context: LabContext, args: ServiceArgs): Promise<object> {
  const tokens = new Tokens<Call>(join(dataDirOf(context.lab.env), "home-assistant-previews"));
  if (args.confirm) {
    const confirmed = await tokens.read(args.confirm);
    await tokens.spend(args.confirm, async ({ domain }) => checkDomain(context.lab.env, domain));
    return act(context, confirmed);
  }
  const call = callOf(args);
  checkDomain(context.lab.env, call.domain);
  const isWide = WIDE_KEYS.some((key) => key in call.body) || wordsIn(call.body.entity_id).includes("all");
  if (!isWide) return act(context, call);

  const { entities, leftOut } = await askHome(context, (connection) => resolveTarget(connection, call));
  // The token holds the entities by name, so that what joins the area later is not acted on unseen.
  const data = Object.fromEntries(Object.entries(call.body).filter(([key]) => !WIDE_KEYS.includes(key)));
  const confirm = await tokens.seal({ ...call, body: { ...data, entity_id: entities } });
  const preview = `Nothing was called yet. To call ${call.domain}.${call.service} on these ${entities.length}, pass confirm="${confirm}"`;
  return { preview, leftOut: leftOut.length > 0 ? leftOut : undefined, entities };
}

/** The owner allowed it by listing it. A scene is still refused if it sets a lock, alarm or cover. */
export function runPreset(context: LabContext, { entity_id }: Preset): Promise<object> {
  return act(context, { domain: domainOf(entity_id), service: "turn_on", body: { entity_id } });
}

function callOf(args: ServiceArgs): Call {
  const domain = args.domain?.trim().toLowerCase();
  const service = args.service?.trim().toLowerCase();
  if (!domain || !service) throw new Failure("domain and service are both required.");
  if (!/^\w+$/.test(service)) throw new Failure(`There is no service ${quote(service)}. Give a name such as turn_on.`);
  // Home Assistant refuses the blanks that models send for unused keys.
  const target = Object.entries({ ...args.target, ...(args.entity_id && { entity_id: args.entity_id }) });
  const body = { ...args.data, ...Object.fromEntries(target.filter(([, value]) => value !== null && value !== "")) };
  return { domain, service, body, wantsResponse: args.return_response };
}

async function readHome(connection: Connection, { body }: Call): Promise<{ entityIds: string[]; guard: Guard }> {
  const { env } = connection.lab;
  const states = await api<State[]>(connection, "states");
  const entityIds = states.map((state) => state.entity_id);
  // Home Assistant answers 200 for an entity that does not exist.
  const unknown = wordsIn(body.entity_id).find((id) => !["all", "none", ...entityIds].includes(id));
  if (unknown !== undefined) throw noSuchEntity(unknown, states);
  const hasBarred = barredEntities(env, states).length > 0;
  const relations = hasBarred ? await readWiring(connection) : { registry: [], sources: {} };
  return { entityIds, guard: new Guard(env, states, relations) };
}

/** The entities that a wide target stands for, less those that the guard objects to. */
async function resolveTarget(connection: Connection, call: Call): Promise<{ entities: string[]; leftOut: string[] }> {
  const { domain, body } = call;
  const { entityIds, guard } = await readHome(connection, call);
  const named = wordsIn(body.entity_id);
  const wide = Object.fromEntries(Object.entries(body).filter(([key]) => WIDE_KEYS.includes(key)));
  const targeted = new Set(named.includes("all") ? entityIds : [...named, ...(await entitiesIn(connection, wide))]);

  const entities: string[] = [];
  const leftOut: string[] = [];
  for (const id of entityIds) {
    if (!targeted.has(id) || (domain !== "homeassistant" && domainOf(id) !== domain)) continue;
    const objection = guard.objection(domain, id);
    if (objection) leftOut.push(`${id}: ${objection}`);
    else entities.push(id);
  }
  if (entities.length > 0) return { entities, leftOut };
  const why = leftOut.length > 0 ? ` Left out: ${leftOut.slice(0, 5).join("; ")}.` : "";
  throw new Failure(`That target holds no ${domain} entity that may be called. Nothing was called.${why}`);
}

/** An entity may be named anywhere in a call's data, as in `scene.apply`. */
async function checkReach(connection: Connection, call: Call): Promise<void> {
  const { entityIds, guard } = await readHome(connection, call);
  const named = wordsIn(call.body).filter((word) => entityIds.includes(word));
  for (const id of named) {
    const objection = guard.objection(call.domain, id);
    if (objection) throw new Failure(`${id} is refused: ${objection}. Nothing was called.`);
  }
}

async function act(context: LabContext, call: Call): Promise<object> {
  const { domain, service, body: json } = call;
  const query = call.wantsResponse ? "?return_response" : "";
  await askHome(context, (connection) => checkReach(connection, call));
  let refused = false;
  const advice = { 400: "Check the service's name and data against ha_list_services." };
  const post = (connection: Connection): Promise<Answer> =>
    api<Answer>(connection, `services/${domain}/${service}${query}`, { method: "POST", json, advice }).catch(
      (error) => {
        refused = error instanceof HttpError && error.status < 500;
        throw error;
      },
    );
  const answer = await askHome(context, post, context.lab.timeoutMs + ACTING_MS).catch((error) => {
    if (refused) throw error;
    throw new Failure(`${messageOf(error)} It may have acted all the same: read the state before trying again.`);
  });
  const [changed, response] = Array.isArray(answer) ? [answer] : [answer.changed_states, answer.service_response];
  return { called: `${domain}.${service}`, response: dropSecrets(response), changed: changed.map(stateRow) };
}
