import { z } from "zod";
import { addCollection, collectionsOf, hasPassed, newSecret } from "../accounts.ts";
import type { Routes, SignedInCall } from "../call.ts";
import { created, found, Refusal } from "../http.ts";
import { checkForm, checkStored, invalid, moment, NIL, readJson, text, whole } from "../input.ts";
import { daysFromNow, update } from "../stamps.ts";
import { type Invitation, removeWhere, type User } from "../store.ts";
import { collectionView } from "../views.ts";
import { CURRENCIES } from "./status.ts";

const collectionForm = z.object({ name: text, currency: text });
const invitationForm = z.object({ uses: whole, expiresAt: moment });

function leave({ store, collection }: SignedInCall, user: User): void {
  collection.members.delete(user);
  if (user.defaultGroupId === collection.id) user.defaultGroupId = collectionsOf(store, user)[0]?.id ?? NIL;
}

function invitationsOf({ store, collection }: SignedInCall): Invitation[] {
  return [...store.invitations.values()].filter((invitation) => invitation.collection === collection);
}

export const collectionRoutes: Routes = {
  "GET /groups": ({ collection }) => collectionView(collection),

  "GET /groups/all": ({ store, user }) => collectionsOf(store, user).map(collectionView),

  "POST /groups"(call) {
    const form = readJson(call, collectionForm);
    checkForm("CreateRequest", form, ["name"]);
    checkStored(form);
    return created(collectionView(addCollection(call.store, form.name, call.user)));
  },

  "PUT /groups"(call) {
    const form = readJson(call, collectionForm);
    const currency = form.currency.toUpperCase();
    if (!CURRENCIES.includes(currency)) {
      const fields = { currency: `currency '${form.currency}' is not supported` };
      throw new Refusal(422, "Validation Error", { fields });
    }
    checkStored(form);
    return collectionView(update(call.collection, { name: form.name, currency }));
  },

  "DELETE /groups"(call) {
    const { store, user, collection } = call;
    if (collectionsOf(store, user).length < 2)
      throw new Refusal(400, "cannot delete the only group you are a member of");
    leave(call, user);
    store.collections.delete(collection.id);
    removeWhere(store.invitations, (invitation) => invitation.collection === collection);
  },

  "GET /groups/members": ({ collection }) =>
    [...collection.members].map(({ name, email, id }) => ({ name, email, id })),

  "DELETE /groups/members/:user_id"(call) {
    if (call.id === call.user.id) throw new Refusal(400, "cannot remove yourself from the group");
    if (call.collection.members.size < 2) throw new Refusal(400, "cannot remove the last member from the group");
    const member = found(call.store.users.get(call.id));
    leave(call, member);
    // Someone with no other collection is removed, but the answer is an error.
    if (member.defaultGroupId === NIL) throw new Refusal();
  },

  "GET /groups/invitations": (call) =>
    invitationsOf(call).map(({ collection, ...invitation }) => ({ ...invitation, group: collectionView(collection) })),

  "POST /groups/invitations"(call) {
    const { uses, expiresAt } = readJson(call, invitationForm);
    const broken = uses === 0 ? "required" : uses < 1 ? "min" : uses > 100 && "max";
    if (broken) throw invalid("GroupInvitationCreate", { uses: broken });
    const invitation = { id: crypto.randomUUID(), expiresAt: expiresAt ?? daysFromNow(1), uses };
    const token = newSecret();
    call.store.invitations.set(token, { ...invitation, collection: call.collection });
    return created({ ...invitation, token });
  },

  "POST /groups/invitations/*token"({ store, user, id }) {
    const invitation = found(store.invitations.get(id));
    const { collection } = invitation;
    if (invitation.uses < 1 || hasPassed(invitation.expiresAt) || collection.members.has(user)) throw new Refusal();
    invitation.uses--;
    collection.members.add(user);
    return { id: collection.id, name: collection.name };
  },

  "DELETE /groups/invitations/:id"(call) {
    const invitation = found(invitationsOf(call).find(({ id }) => id === call.id));
    removeWhere(call.store.invitations, (other) => other === invitation);
  },
};
