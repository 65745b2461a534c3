import { z } from "zod";
import { addToken, collectionsOf, findUser } from "../accounts.ts";
import type { Routes, SignedInCall } from "../call.ts";
import { created, found, Refusal } from "../http.ts";
import { checkForm, checkStored, moment, readJson, text } from "../input.ts";
import { daysFromNow } from "../stamps.ts";
import { announce, removeWhere, type Token } from "../store.ts";

const profileForm = z.object({ name: text, email: text });
const passwordForm = z.object({ current: text, new: text });
const keyForm = z.object({ name: text, expiresAt: moment });

function selfView({ store, user }: SignedInCall): object {
  const { id, name, email, defaultGroupId } = user;
  const groupIds = collectionsOf(store, user).map((collection) => collection.id);
  return {
    item: { id, name, email, isSuperuser: false, defaultGroupId, groupIds, oidcIssuer: null, oidcSubject: null },
  };
}

function keysOf({ store, user }: SignedInCall): Token[] {
  return [...store.tokens.values()].filter((token) => token.kind === "key" && token.user === user);
}

function keyView({ secret, kind, user, ...key }: Token): object {
  return { ...key, userId: user.id };
}

export const userRoutes: Routes = {
  "GET /users/self": selfView,

  "PUT /users/self"(call) {
    const profile = readJson(call, profileForm, new Refusal(400, "unreadable body"));
    checkStored(profile, { email: 255 });
    if (!profile.email || (findUser(call.store, profile.email) ?? call.user) !== call.user) throw new Refusal();
    Object.assign(call.user, profile);
    return selfView(call);
  },

  "DELETE /users/self"({ store, user }) {
    store.users.delete(user.id);
    removeWhere(store.tokens, (token) => token.user === user);
    for (const { members } of store.collections.values()) members.delete(user);
  },

  "GET /users/self/settings": ({ user }) => ({ item: user.settings }),

  "PUT /users/self/settings"(call) {
    call.user.settings = readJson(call, z.looseObject({}), new Refusal(400, "unreadable body"));
    announce(call.collection, "user");
    return { item: call.user.settings };
  },

  "PUT /users/self/change-password"(call) {
    const { store, user, token } = call;
    const form = readJson(call, passwordForm);
    if (form.current !== user.password || form.new.length < 6) throw new Refusal();
    user.password = form.new;
    removeWhere(store.tokens, (other) => other.user === user && other.kind !== "key" && other !== token);
  },

  "GET /users/self/api-keys": (call) => keysOf(call).reverse().map(keyView),

  "POST /users/self/api-keys"(call) {
    const { name, expiresAt: asked } = readJson(call, keyForm);
    // Homebox's main branch, whose builds are called nightly, lets no key last for ever.
    const expiresAt = asked ?? (call.store.settings.version === "nightly" ? daysFromNow(30) : null);
    checkForm("APIKeyCreate", { name }, ["name"], { name: 255 });
    const key = addToken(call.store, { kind: "key", user: call.user, name, expiresAt });
    return created({ ...keyView(key), token: key.secret });
  },

  "DELETE /users/self/api-keys/:id"(call) {
    call.store.tokens.delete(found(keysOf(call).find(({ id }) => id === call.id)).secret);
  },
};
