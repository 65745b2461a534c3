import type { IncomingMessage } from "node:http";
import { parseWebUrl } from "../base/addresses.ts";
import { envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { isRecord, textOf } from "../base/json.ts";
import { ownSecrets, scrub, secretValues } from "../base/secrets.ts";
import { clip, nameKey, quote } from "../base/text.ts";
import { type Connection, checkEach, failedCheck, withConnection } from "./connection.ts";
import { readSettingJson } from "./files.ts";
import type { Host } from "./hosts.ts";
import { send } from "./http.ts";
import type { Check, Health, LabContext } from "./integration.ts";
import type { HostKind } from "./kinds.ts";
import type { Lab } from "./lab.ts";
import { pick } from "./pick.ts";

const SETTING = "HOMELAB_MCP_CONFIG";
const KIND: HostKind = { title: "Service", id: "services", prefix: "HOMELAB_MCP", hint: SETTING };
const BODY_SHOWN = 500;
const MAX_REDIRECTS = 5;

interface Service extends Host {
  probed: URL;
  listing: { name: string; url: string; healthUrl?: string; description?: string; kind?: string };
}

interface Outcome {
  name: string;
  status: Health;
  httpStatus?: number;
  latencyMs?: number;
  body?: string;
  error?: string;
}

async function readServices({ env }: Lab): Promise<Service[]> {
  const file = await readSettingJson(envText(env, SETTING) ?? "", SETTING);
  const entries = isRecord(file) ? file.services : file;
  if (!Array.isArray(entries)) throw new Failure(`${SETTING} must hold a list of services, or {"services": [...]}.`);
  const names = new Set<string>();
  return entries.map((entry: unknown, at) => {
    const text = (key: string): string | undefined => (isRecord(entry) ? textOf(entry[key]) : undefined);
    const name = text("name");
    const url = text("url");
    const healthUrl = text("healthUrl");
    if (!name || !url) throw new Failure(`${SETTING}: service ${at + 1} needs a "name" and a "url".`);
    if (names.has(nameKey(name))) throw new Failure(`${SETTING}: two services are called ${quote(name)}.`);
    names.add(nameKey(name));
    const home = webUrl(name, url);
    const probed = healthUrl ? webUrl(name, healthUrl, home) : home;
    const listing = {
      name,
      url: shown(home),
      healthUrl: healthUrl && shown(probed),
      description: text("description"),
      kind: text("kind"),
    };
    const keys = [name.toUpperCase().replace(/\W/g, "_")];
    return { kind: KIND, name, address: probed.href, keys, groups: [], variables: {}, probed, listing };
  });
}

function webUrl(name: string, text: string, base?: URL): URL {
  const url = parseWebUrl(text, base);
  if (url) return url;
  throw new Failure(`${SETTING}: the addresses of ${quote(name)} must start with http:// or https://.`);
}

/** Without the login and query, where keys are put. */
function shown(url: URL): string {
  return scrub(url.origin + url.pathname.replace(/^\/$/, ""));
}

async function probe(
  connection: Connection,
  first: URL,
): Promise<{ response: IncomingMessage; httpStatus: number; latencyMs: number }> {
  const started = performance.now();
  for (let url = first, redirects = 0; ; redirects++) {
    const response = await send(connection, url.pathname + url.search);
    const httpStatus = response.statusCode ?? 0;
    const location = httpStatus >= 300 && httpStatus < 400 ? response.headers.location : undefined;
    const next = location ? parseWebUrl(location, url) : undefined;
    // A redirect elsewhere, such as to a login portal, shows that the service is there, and is not followed.
    if (next?.origin !== first.origin || redirects === MAX_REDIRECTS) {
      return { response, httpStatus, latencyMs: Math.round(performance.now() - started) };
    }
    response.destroy();
    url = next;
  }
}

function healthOf(httpStatus: number): Health {
  return httpStatus < 400 ? "UP" : "DEGRADED";
}

/** What arrives soon: a stream of events never ends. */
async function startOfBody(response: IncomingMessage, waitMs: number): Promise<string> {
  const timer = setTimeout(() => response.destroy(), waitMs);
  let text = "";
  response.setEncoding("utf8").on("data", (chunk: string) => {
    text += chunk;
    if (text.length > BODY_SHOWN * 8) response.destroy();
  });
  await new Promise((resolve) => response.on("error", resolve).on("close", resolve));
  clearTimeout(timer);
  return text;
}

async function check(context: LabContext, service: Service, withBody: boolean): Promise<Outcome> {
  const { name, probed } = service;
  try {
    return await withConnection(context, service, async (connection) => {
      const { response, httpStatus, latencyMs } = await probe(connection, probed);
      const outcome = { name, status: healthOf(httpStatus), httpStatus, latencyMs };
      if (!withBody) return outcome;
      const known = [
        ...ownSecrets(context.lab.env),
        probed.password,
        ...secretValues(Object.fromEntries(probed.searchParams)),
      ];
      const body = await startOfBody(response, Math.min(500, (context.lab.timeoutMs - latencyMs) / 2));
      return { ...outcome, body: clip(scrub(body, known), BODY_SHOWN) };
    });
  } catch (error) {
    const { health, detail } = failedCheck(error);
    return { name, status: health, error: detail };
  }
}

export async function listServices({ lab }: LabContext): Promise<object> {
  return { services: (await readServices(lab)).map((service) => service.listing) };
}

export async function checkService(context: LabContext, name: string): Promise<object> {
  return check(context, pick(await readServices(context.lab), name, "configured service"), true);
}

export async function checkAll(context: LabContext): Promise<object> {
  const outcomes = await Promise.all(
    (await readServices(context.lab)).map((service) => check(context, service, false)),
  );
  const having = (status: Health): Outcome[] => outcomes.filter((outcome) => outcome.status === status);
  const down = having("DOWN");
  const degraded = having("DEGRADED");
  const up = having("UP");
  return { up: up.length, degraded: degraded.length, down: down.length, services: [...down, ...degraded, ...up] };
}

export async function checks(context: LabContext): Promise<Check[]> {
  return checkEach(context, await readServices(context.lab), async (connection) => {
    const { httpStatus, latencyMs } = await probe(connection, (connection.host as Service).probed);
    return [{ health: healthOf(httpStatus), detail: `HTTP ${httpStatus} in ${latencyMs} ms` }];
  });
}
