import { envText } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { didYouMean, quote } from "../../base/text.ts";
import type { Visit } from "../companion.ts";
import { ask, type Contact } from "../contact.ts";
import { hostsOf } from "../hosts.ts";
import { fetchJson, type Sending } from "../http.ts";
import { KINDS } from "../kinds.ts";
import { pickHost } from "../pick.ts";

export const TOKEN_ADVICE = "It refused HA_TOKEN. Make a long-lived access token under Security in your profile.";

export interface State {
  entity_id: string;
  state: string;
  attributes: Record<string, unknown>;
  last_changed: string;
}

export interface ServiceDomain {
  domain: string;
  services: Record<string, { description?: string; fields?: Record<string, { fields?: object }> }>;
}

export function tokenOf({ lab }: Visit): string {
  const token = envText(lab.env, "HA_TOKEN");
  if (!token) throw new Failure("Set HA_TOKEN to a long-lived access token.");
  return token;
}

export function api<T>(contact: Contact, path: string, sending: Sending = {}): Promise<T> {
  const headers = { authorization: `Bearer ${tokenOf(contact)}` };
  return fetchJson(contact, `/api/${path}`, { ...sending, headers, advice: { 401: TOKEN_ADVICE, ...sending.advice } });
}

export async function askHome<T>(visit: Visit, work: (contact: Contact) => Promise<T>, timeoutMs?: number): Promise<T> {
  return ask(visit, pickHost(await hostsOf(visit.lab, KINDS.ha), undefined, KINDS.ha), work, timeoutMs);
}

export function noSuchEntity(id: string, states: State[]): Failure {
  return new Failure(
    `There is no entity ${quote(id)}.${didYouMean(
      id,
      states.map((state) => state.entity_id),
    )}`,
  );
}
