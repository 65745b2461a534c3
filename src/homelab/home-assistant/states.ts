import { Failure } from "../../base/failure.ts";
import { dropSecrets, scrub } from "../../base/secrets.ts";
import { didYouMean, quote } from "../../base/text.ts";
import { HttpError } from "../http.ts";
import type { LabContext } from "../integration.ts";
import { ENTITY_ID } from "./guard.ts";
import { api, askHome, noSuchEntity, type ServiceDomain, type State } from "./rest.ts";

/** A text entity in password mode has the password as its state. */
function shownState({ state, attributes }: State): string {
  return attributes.mode === "password" ? dropSecrets({ password: state }).password : scrub(state);
}

export function stateRow(state: State): object {
  const { friendly_name: name, unit_of_measurement: unit } = state.attributes;
  return { entity_id: state.entity_id, state: shownState(state), unit, name };
}

export function ping(context: LabContext): Promise<object> {
  return askHome(context, async (connection) => {
    const config = await api<{ version: string; location_name: string; state: string }>(connection, "config");
    return { ok: true, version: config.version, name: config.location_name, state: config.state };
  });
}

export function listStates(
  context: LabContext,
  filter: { domain?: string; prefix?: string; limit?: number },
): Promise<object> {
  const [domain, prefix = ""] = [filter.domain?.toLowerCase(), filter.prefix?.toLowerCase()];
  return askHome(context, async (connection) => {
    const matching = (await api<State[]>(connection, "states"))
      .filter(({ entity_id: id }) => !domain || id.startsWith(`${domain}.`))
      .filter(({ entity_id: id }) => id.startsWith(prefix) || id.startsWith(prefix, id.indexOf(".") + 1))
      .sort((a, b) => (a.entity_id < b.entity_id ? -1 : 1));
    return { total: matching.length, states: matching.slice(0, filter.limit ?? 100).map(stateRow) };
  });
}

export function getState(context: LabContext, entityId: string): Promise<object> {
  const id = entityId.trim().toLowerCase();
  return askHome(context, async (connection) => {
    try {
      if (ENTITY_ID.test(id)) {
        const found = await api<State>(connection, `states/${id}`);
        // A camera's attributes hold a token that opens its stream.
        const attributes = dropSecrets(found.attributes);
        return { entity_id: id, state: shownState(found), last_changed: found.last_changed, attributes };
      }
    } catch (error) {
      if (!(error instanceof HttpError && error.status === 404)) throw error;
    }
    throw noSuchEntity(id, await api(connection, "states"));
  });
}

function servicesIn(domains: ServiceDomain[], domain: string): ServiceDomain["services"] {
  const found = domains.find((entry) => entry.domain === domain);
  if (found) return found.services;
  throw new Failure(
    `It has no services in ${quote(domain)}.${didYouMean(
      domain,
      domains.map((entry) => entry.domain),
    )}`,
  );
}

export function listServices(context: LabContext, domain?: string): Promise<object> {
  return askHome(context, async (connection) => {
    const domains = await api<ServiceDomain[]>(connection, "services");
    if (!domain)
      return { domains: domains.map((entry) => ({ domain: entry.domain, services: Object.keys(entry.services) })) };
    const services = Object.entries(servicesIn(domains, domain.toLowerCase())).map(
      ([service, { description, fields = {} }]) => ({
        service,
        description: description || undefined,
        // A field with fields of its own is only a section of Home Assistant's form.
        fields: Object.entries(fields).flatMap(([name, field]) => (field?.fields ? Object.keys(field.fields) : name)),
      }),
    );
    return { domain, services };
  });
}
