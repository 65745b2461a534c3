import { envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { background } from "../base/task.ts";
import { type Connection, withConnection } from "./connection.ts";
import { fetchBytes, fetchJson, HttpError } from "./http.ts";

/** Pi-hole allows three tries a second, so calls share a failed login for this long too. */
const FAILURE_KEPT_MS = 1_000;
const LOGOUT_MS = 1_000;

interface Session {
  sid?: Promise<string | undefined>;
}

function signed(sid: string | undefined): Record<string, string> {
  return sid ? { "x-ftl-sid": sid } : {};
}

/** Pi-hole has few seats, and its web pages need them too: one session for each host, given back at the end. */
function sessionOf({ lab, host }: Connection): Session {
  return lab.keep<Session>(
    `pihole ${host.name} ${host.address} ${host.port}`,
    () => ({}),
    (session) =>
      withConnection(
        { lab, signal: background.signal },
        host,
        async (connection) => {
          const sid = await session.sid;
          if (sid) await fetchBytes(connection, "/api/auth", { method: "DELETE", headers: signed(sid) });
        },
        LOGOUT_MS,
      ),
  );
}

/** Under a deadline of its own, since other calls wait for it after this one is cancelled. */
function logIn({ lab, host }: Connection): Promise<string | undefined> {
  const settings = [...host.keys.map((key) => `PIHOLE_API_KEY_${key}`), "PIHOLE_API_KEY"];
  const setting = settings.find((name) => envText(lab.env, name));
  return withConnection({ lab, signal: background.signal }, host, async (connection) => {
    if (!setting) throw new Failure(`It needs a password. Put an app password in ${settings.at(-2) ?? settings[0]}.`);
    const advice = {
      400: `With two-factor login on, ${setting} must be an app password.`,
      401: `It refused the password in ${setting}.`,
      429: "Wait a while, or end old sessions in Pi-hole's settings.",
    };
    const json = { password: envText(lab.env, setting) };
    const answer = await fetchJson<{ session: { sid: string | null } }>(connection, "/api/auth", {
      method: "POST",
      json,
      advice,
    });
    return answer.session.sid ?? undefined;
  });
}

/** Logs in only when asked to, which also serves a Pi-hole without a password and a session that has expired. */
export async function piholeGet<T>(connection: Connection, path: string): Promise<T> {
  const session = sessionOf(connection);
  const advice = { 404: "Pi-hole 6 or later is needed." };
  const get = async (sid: Session["sid"]): Promise<T> =>
    fetchJson(connection, `/api/${path}`, { headers: signed(await sid), advice });
  const used = session.sid;
  await used;
  try {
    return await get(used);
  } catch (error) {
    if (!(error instanceof HttpError && error.status === 401)) throw error;
    if (session.sid === used) {
      session.sid = logIn(connection);
      session.sid.catch(() => setTimeout(() => delete session.sid, FAILURE_KEPT_MS).unref());
    }
    return get(session.sid);
  }
}
