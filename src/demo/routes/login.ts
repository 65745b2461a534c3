import { z } from "zod";
import { addAccount, addToken, findUser, hasPassed } from "../accounts.ts";
import type { Call, Routes } from "../call.ts";
import { Refusal } from "../http.ts";
import { checkStored, flag, readJson, text } from "../input.ts";
import { daysFromNow } from "../stamps.ts";
import type { Store, User } from "../store.ts";

const FREE_ATTEMPTS = 5;
const FIRST_LOCK_MS = 10_000;
const FORGOTTEN_AFTER_MS = 60_000;

const registerForm = z.object({ name: text, email: text, password: text, token: text });
const loginForm = z.object({ username: text, password: text, stayLoggedIn: flag });

function requireLocalLogin({ store }: Call): void {
  if (!store.settings.localLogin) throw new Refusal(403, "local login is not enabled");
}

function checkPassword(call: Call): { user: User; stayLoggedIn: boolean } {
  requireLocalLogin(call);
  const refusal = new Refusal(401, "unauthorized");
  const type = call.headers["content-type"];
  const fields = Object.fromEntries(new URLSearchParams(String(call.body)));
  const { username, password, stayLoggedIn } =
    type === "application/x-www-form-urlencoded"
      ? loginForm.parse({ ...fields, stayLoggedIn: fields.stayLoggedIn === "true" })
      : readJson(call, type === "application/json" ? loginForm : z.never(), refusal);
  const user = findUser(call.store, username);
  if (user?.password !== password) throw refusal;
  return { user, stayLoggedIn };
}

/** Failures count by address, not by account, and each one past the free attempts doubles the wait. */
function withLockout<T>({ failedLogins: failed }: Store, attempt: () => T): T {
  const quietMs = Date.now() - failed.last;
  if (quietMs > FORGOTTEN_AFTER_MS) failed.count = 0;
  const waitMs = failed.count > FREE_ATTEMPTS ? FIRST_LOCK_MS * 2 ** (failed.count - FREE_ATTEMPTS - 1) - quietMs : 0;
  if (waitMs > 0) {
    const headers = { "retry-after": String(Math.round(waitMs / 1000)) };
    throw new Refusal(429, "too many authentication attempts", { headers });
  }
  failed.count++;
  failed.last = Date.now();
  const result = attempt();
  failed.count = 0;
  return result;
}

function openSession(store: Store, user: User, days = 7): { raw: string; attachmentToken: string; expiresAt: string } {
  const expiresAt = daysFromNow(days);
  return {
    raw: addToken(store, { kind: "session", user, name: "", expiresAt }).secret,
    attachmentToken: addToken(store, { kind: "attachments", user, name: "", expiresAt }).secret,
    expiresAt,
  };
}

export const loginRoutes: Routes<Call> = {
  "POST /users/register"(call) {
    requireLocalLogin(call);
    const { token, ...person } = readJson(call, registerForm);
    if (person.password.length < 6) throw new Refusal(500, "password must be at least 6 characters");
    checkStored(person, { email: 255 });
    if (!person.email || findUser(call.store, person.email)) throw new Refusal(500, "the email is missing or taken");
    const invitation = call.store.invitations.get(token);
    if (token && (!invitation?.uses || hasPassed(invitation.expiresAt))) throw new Refusal(500, "invitation used up");
    if (invitation) invitation.uses--;
    addAccount(call.store, person, invitation?.collection);
  },

  "POST /users/login"(call) {
    const { user, stayLoggedIn } = withLockout(call.store, () => checkPassword(call));
    const { raw, ...session } = openSession(call.store, user, stayLoggedIn ? 28 : 7);
    return { token: `Bearer ${raw}`, ...session };
  },

  // With no mail server, no reset token is ever sent.
  "POST /users/forgot-password": requireLocalLogin,

  "POST /users/reset-password"(call) {
    requireLocalLogin(call);
    throw new Refusal(400, "the reset token is unknown");
  },
};

export const sessionRoutes: Routes = {
  "GET /users/refresh"({ store, token, user }) {
    if (token.kind === "key") throw new Refusal(400, "API keys do not require refresh");
    store.tokens.delete(token.secret);
    return openSession(store, user);
  },

  "POST /users/logout"({ store, token }) {
    if (token.kind === "key")
      throw new Refusal(400, "API keys cannot be logged out; revoke them from the API keys page");
    store.tokens.delete(token.secret);
  },
};
