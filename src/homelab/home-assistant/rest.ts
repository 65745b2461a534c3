import { envText } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { didYouMean, quote } from "../../base/text.ts";
import { ask, type Connection } from "../connection.ts";
import { hostsOf } from "../hosts.ts";
import { fetchJson, type RequestOptions } from "../http.ts";
import type { LabContext } from "../integration.ts";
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

export function tokenOf({ lab }: LabContext): string {
  const token = envText(lab.env, "HA_TOKEN");
  if (!token) throw new Failure("Set HA_TOKEN to a long-lived access token.");
  return token;
}

export function api<T>(connection: Connection, path: string, options: RequestOptions = {}): Promise<T> {
  const headers = { authorization: `Bearer ${tokenOf(connection)}` };
  return fetchJson(connection, `/api/${path}`, {
    ...options,
    headers,
    advice: { 401: TOKEN_ADVICE, ...options.advice },
  });
}

export async function askHome<T>(
  context: LabContext,
  work: (connection: Connection) => Promise<T>,
  timeoutMs?: number,
): Promise<T> {
  return ask(context, pickHost(await hostsOf(context.lab, KINDS.ha), undefined, KINDS.ha), work, timeoutMs);
}

export function noSuchEntity(id: string, states: State[]): Failure {
  return new Failure(
    `There is no entity ${quote(id)}.${didYouMean(
      id,
      states.map((state) => state.entity_id),
    )}`,
  );
}
