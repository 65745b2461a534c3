import type { HttpBindings } from "@hono/node-server";
import type Provider from "oidc-provider";
import { errors, type Interaction, type InteractionResults } from "oidc-provider";
import type { Html } from "../base/html.ts";
import { log } from "../base/log.ts";
import { plural } from "../base/text.ts";
import { HomeboxError } from "../homebox/errors.ts";
import { explain } from "../mcp/errors.ts";
import { readBody } from "../mcp/http/body.ts";
import { createWeb, type Web } from "../mcp/http/listen.ts";
import { isRefusal, type Login, logIn } from "./homebox-login.ts";
import { addressOf, PasswordGate, Quota, TooSoon } from "./limits.ts";
import { type Consent, closedPage, consentPage, errorPage, NOT_ADMITTED, plainName, signedInPage } from "./pages.ts";
import { SIGN_IN_PATH } from "./provider.ts";
import { type OAuthSettings, READ, WRITE } from "./settings.ts";
import type { Store } from "./store.ts";

const MAX_FORM_BYTES = 8192;
/** A key cannot be guessed, so this only spares Homebox the load. */
const MAX_KEY_CHECKS_PER_MINUTE = 30;
const REMEMBER_SIGN_IN_SECONDS = 24 * 60 * 60;

interface Form {
  allow: boolean;
  write: boolean;
  email: string;
  password: string;
  apiKey: string;
}

interface Problem {
  problem: string;
  status: number;
}

/** The one page on which a person signs in and says what the client may do. */
export function signInRoutes(settings: OAuthSettings, provider: Provider, store: Store): Web {
  const authenticate = authenticator(settings);
  const inTurn = queuePerKey();
  // The provider forgets an interaction as soon as it is over, but Back returns to its page.
  const signedIn = store.adapter("SignedIn");

  /** Shows the page or, given its form, acts on it. */
  async function handle(uid: string, { incoming, outgoing }: HttpBindings, form?: Form): Promise<Response> {
    // The interaction's cookie is same-site and bound to this path, so a form on another site cannot finish it.
    const interaction = await provider.interactionDetails(incoming, outgoing).catch(unlessExpired);
    const consent = interaction?.uid === uid && (await describe(interaction, provider, settings));
    if (!interaction || !consent) {
      return (await signedIn.find(uid)) ? respond(signedInPage(), 200) : respond(closedPage(), 400);
    }
    const finish = async (result: InteractionResults): Promise<Response> => {
      const location = await provider.interactionResult(incoming, outgoing, result);
      return new Response(null, { status: 303, headers: { location } });
    };
    if (interaction.result) return finish(interaction.result);
    if (!form) return respond(consentPage(consent), 200);
    if (!form.allow) return finish({ error: "access_denied", error_description: "The person cancelled." });
    const outcome = await authenticate(form, addressOf(incoming), `homebox-mcp: ${plainName(consent.clientName)}`);
    if ("problem" in outcome) {
      log(`sign-in refused (${outcome.status})`);
      const retry = { problem: outcome.problem, email: form.email, write: form.write, usedKey: form.apiKey !== "" };
      return respond(consentPage({ ...consent, retry }), outcome.status);
    }
    const write = form.write && consent.canWrite;
    const grantId = await saveGrant(provider, interaction, outcome.userId, write);
    await store.addLogin(grantId, outcome);
    await signedIn.upsert(uid, {}, REMEMBER_SIGN_IN_SECONDS);
    log(`sign-in ok, ${write ? "read and write" : "read-only"}`);
    return finish({ login: { accountId: outcome.userId, remember: false }, consent: { grantId } });
  }

  return createWeb().on(["GET", "POST"], `${SIGN_IN_PATH}/:uid`, async ({ req, env }) => {
    const uid = req.param("uid");
    if (req.method !== "POST") return handle(uid, env);
    const { origin } = new URL(settings.publicUrl);
    if ((req.header("origin") ?? origin) !== origin) return respond(errorPage("The form came from another site."), 403);
    const form = await readForm(req.raw);
    if (!form) return respond(errorPage("The form is too large."), 413);
    // A second tap on Allow waits for the first and finds its result, so only one key is made.
    return inTurn(uid, () => handle(uid, env, form));
  });
}

/** Runs the work for one key in order of arrival. */
function queuePerKey(): (key: string, work: () => Promise<Response>) => Promise<Response> {
  const latest = new Map<string, Promise<Response>>();
  return (key, work) => {
    const turn = Promise.allSettled([latest.get(key)]).then(work);
    latest.set(key, turn);
    return turn.finally(() => {
      if (latest.get(key) === turn) latest.delete(key);
    });
  };
}

function respond({ html, headers }: Html, status: number): Response {
  return new Response(html, { status, headers });
}

function unlessExpired(error: unknown): undefined {
  if (error instanceof errors.SessionNotFound) return undefined;
  throw error;
}

async function describe(
  { params }: Interaction,
  provider: Provider,
  settings: OAuthSettings,
): Promise<Consent | undefined> {
  const client = await provider.Client.find(String(params.client_id));
  if (!client) return undefined;
  const isPreset = client.clientId === settings.preset?.id;
  const publisher = !isPreset && URL.canParse(client.clientId) ? new URL(client.clientId).host : undefined;
  return {
    clientName: plainName(client.clientName ?? "") || publisher || (isPreset ? client.clientId : "an unnamed app"),
    publisher,
    redirectUri: String(params.redirect_uri),
    canWrite: settings.canWrite && String(params.scope).includes(WRITE),
  };
}

async function readForm(request: Request): Promise<Form | undefined> {
  const body = await readBody(request, MAX_FORM_BYTES);
  if (body === undefined) return undefined;
  const fields = new URLSearchParams(body);
  return {
    allow: fields.get("answer") === "allow",
    write: fields.get("access") === "write",
    email: fields.get("email")?.trim() ?? "",
    password: fields.get("password") ?? "",
    apiKey: fields.get("apiKey")?.trim() ?? "",
  };
}

function authenticator(
  settings: OAuthSettings,
): (form: Form, address: string, keyName: string) => Promise<Login | Problem> {
  const passwords = new PasswordGate();
  const keys = new Quota(MAX_KEY_CHECKS_PER_MINUTE, 60_000);
  const attempt = async (
    { email, password, apiKey }: Form,
    address: string,
    keyName: string,
  ): Promise<Login | undefined> => {
    if (!apiKey) return passwords.pass(address, () => logIn(settings, { username: email, password }, keyName));
    const wait = keys.take(address);
    if (wait > 0) throw new TooSoon(wait);
    return logIn(settings, { apiKey }, keyName);
  };
  return async (form, address, keyName) => {
    const isFilledIn = form.apiKey ? /^[ -~]+$/.test(form.apiKey) : form.email !== "" && form.password !== "";
    if (!isFilledIn) {
      return { problem: "Enter your email and password, or paste an API key as Homebox showed it.", status: 400 };
    }
    try {
      const login = await attempt(form, address, keyName);
      return login ?? { problem: NOT_ADMITTED, status: 403 };
    } catch (error) {
      return problemOf(error, form.apiKey !== "");
    }
  };
}

/** Homebox's own errors name its address and our settings, which are for the log and not for strangers. */
function problemOf(error: unknown, usedKey: boolean): Problem {
  const status = error instanceof HomeboxError ? error.status : undefined;
  if (error instanceof TooSoon || status === 429) {
    const wait = plural(error instanceof TooSoon ? Math.ceil(error.seconds / 60) : 5, "minute");
    const other = usedKey ? "" : ", or use an API key";
    return { problem: `There have been too many failed attempts. Try again in ${wait}${other}.`, status: 429 };
  }
  if (isRefusal(error)) {
    return {
      problem: usedKey ? "Homebox does not accept that API key." : "The email or password is wrong.",
      status: 401,
    };
  }
  if (status === 403 && !usedKey) {
    return {
      problem: "This Homebox takes no passwords. Make an API key in your Homebox profile and paste it.",
      status: 403,
    };
  }
  log(`sign-in failed: ${explain(error)}`);
  return { problem: "Homebox is not answering as it should. The server's log says why.", status: 503 };
}

function saveGrant(provider: Provider, { params }: Interaction, accountId: string, write: boolean): Promise<string> {
  const grant = new provider.Grant({ accountId, clientId: String(params.client_id) });
  if (String(params.scope).includes("openid")) grant.addOIDCScope("openid");
  for (const resource of [params.resource].flat() as string[]) {
    grant.addResourceScope(resource, write ? `${READ} ${WRITE}` : READ);
    // Unless it is marked as refused, the provider would ask for it again.
    if (!write) grant.rejectResourceScope(resource, WRITE);
  }
  return grant.save();
}
