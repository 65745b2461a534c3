import { once } from "node:events";
import { codeOf, messageOf } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import type { Connection } from "../../homebox/connection.ts";
import { HomeboxError } from "../../homebox/errors.ts";
import { openEventSocket } from "../../homebox/events.ts";
import { Homebox } from "../../homebox/homebox.ts";
import { anonymousClient, type Identity, versionAt } from "../../homebox/identity.ts";
import { compareApi } from "./api.ts";
import { check, type Finding, fail, ok, skip, type Verdict, warn } from "./finding.ts";

/** Advice that fits only some of the reasons for which an address does not answer. */
const ADDRESS_HINTS: [RegExp, string][] = [
  [/CERT_HAS_EXPIRED|ALTNAME/, "Its certificate has expired or is for another name: renew it, or use that name."],
  [/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/, "To trust your own certificate, name its file in NODE_EXTRA_CA_CERTS."],
  [/ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/, "That port does not speak HTTPS: start the address with http://."],
  [/\/\/(localhost|127\.0\.0\.1)\b.*ECONNREFUSED/, "Inside a container, localhost is the container itself."],
  [/error 40[13] /, "A proxy before Homebox wants a login: put it in HOMEBOX_HEADERS, or let /api through."],
];

const EARLY_DATES =
  "Homebox runs on PostgreSQL in a time zone west of UTC, so it reads every date a day early. homebox-mcp allows for " +
  "that, but Homebox's web app shows the day before, and moves a thing's dates back each time it saves it.\n" +
  "Start Homebox with TZ=UTC.";

/** Each step needs the one before it, so the first failure ends the list. Nothing is written. */
export async function* checkHomebox(connection: Connection, peopleSignIn: boolean): AsyncGenerator<Finding> {
  const address = await check("Address", () => reach(connection));
  yield address;
  if (address.level === "FAIL") return;
  const homebox = new Homebox(connection, { write: false, admin: false });
  const running = versionAt(connection);
  const version = await check("Version", () => running.then(ok));
  yield version;
  if (version.level === "FAIL") return;
  yield await check("API", async () => compareApi(await running, connection));
  if (peopleSignIn && !connection.credentials) {
    yield { subject: "Key", ...skip("None is set, and none is needed: people sign in with their own.") };
    return;
  }
  // One attempt serves both findings, since Homebox counts wrong passwords.
  const signIn = homebox.signIn();
  const subject = connection.credentials && "password" in connection.credentials ? "Password" : "Key";
  const login = await check(subject, () => signIn.then(signedIn, unlessAboutCollection));
  yield login;
  if (login.level === "FAIL") return;
  const collection = await check("Collection", () => signIn.then(describeCollection));
  yield collection;
  if (collection.level !== "ok") return;
  if (await homebox.earlyDates.areEarly()) yield { subject: "Dates", ...warn(EARLY_DATES) };
  yield await check("WebSocket", () => trySocket(homebox));
}

async function reach(connection: Connection): Promise<Verdict> {
  const { url, webUrl } = new Homebox(connection, { write: false, admin: false });
  try {
    await anonymousClient(connection).getStatus();
    return ok(webUrl === url ? url : `${url}; links and labels open ${webUrl}`);
  } catch (error) {
    if (!(error instanceof HomeboxError)) throw error;
    const hint = ADDRESS_HINTS.find(([cause]) => cause.test(error.message))?.[1];
    const advice = hint ?? (error.message.includes("HOMEBOX_URL") ? undefined : "Check HOMEBOX_URL.");
    return fail(advice ? `${error.message}\n${advice}` : error.message);
  }
}

function signedIn({ userName }: Identity): Verdict {
  return ok(`Signed in as ${quote(userName)}`);
}

function unlessAboutCollection(error: unknown): Verdict {
  if (messageOf(error).includes("HOMEBOX_COLLECTION")) return ok("Accepted");
  throw error;
}

function describeCollection({ collection, otherCollections }: Identity): Verdict {
  const others = otherCollections.map(({ name }) => quote(name)).join(" or ");
  return ok(
    `${quote(collection.name)} (${collection.currency})${others && `. HOMEBOX_COLLECTION can choose ${others}`}`,
  );
}

async function trySocket(homebox: Homebox): Promise<Verdict> {
  const socket = openEventSocket(homebox, await homebox.headers());
  try {
    await once(socket, "open");
    return ok("Homebox reports changes as they happen");
  } catch (error) {
    return warn(
      `It does not open (${codeOf(error) ?? messageOf(error)}), so answers are slower: each first asks what changed.\n` +
        "Let the proxy before Homebox pass WebSockets (the Upgrade and Connection headers) for /api/v1/ws/events.",
    );
  } finally {
    socket.on("error", () => {}).terminate();
  }
}
