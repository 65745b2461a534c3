import { z } from "zod";
import type { Routes, SignedInCall } from "../call.ts";
import { created, found } from "../http.ts";
import { checkForm, checkStored, flag, invalid, readJson, text } from "../input.ts";
import { newRow, update } from "../stamps.ts";
import { byName, insert, type Notifier } from "../store.ts";

const SERVICE_URL =
  /^(bark|discord|generic(\+\w+)?|googlechat|gotify|ifttt|join|matrix|mattermost|ntfy|opsgenie|pushbullet|pushover|rocketchat|slack|smtp|teams|telegram|zulip):\/\//;

const notifierForm = z.object({ name: text, isActive: flag, url: text });

function readNotifier(call: SignedInCall, form: string, required: ("name" | "url")[]): z.output<typeof notifierForm> {
  const values = readJson(call, notifierForm);
  checkForm(form, values, required, { name: 255 });
  if (values.url && !SERVICE_URL.test(values.url)) throw invalid(form, { url: "shoutrrr" });
  checkStored(values, { url: 2083 });
  return values;
}

function notifiersOf({ collection, user }: SignedInCall): Notifier[] {
  return byName(collection.notifiers.values()).filter(({ userId }) => userId === user.id);
}

export const notifierRoutes: Routes = {
  "GET /notifiers": notifiersOf,

  "POST /notifiers"(call) {
    const { collection, user } = call;
    const values = readNotifier(call, "NotifierCreate", ["name", "url"]);
    return created(insert(collection.notifiers, { ...newRow(), userId: user.id, groupId: collection.id, ...values }));
  },

  "PUT /notifiers/:id"(call) {
    const values = readNotifier(call, "NotifierUpdate", ["name"]);
    const notifier = found(notifiersOf(call).find(({ id }) => id === call.id));
    return update(notifier, { ...values, url: values.url || notifier.url });
  },

  "DELETE /notifiers/:id"(call) {
    if (notifiersOf(call).some(({ id }) => id === call.id)) call.collection.notifiers.delete(call.id);
  },

  // The stand-in sends nothing anywhere.
  "POST /notifiers/test"(call) {
    checkForm("body", readJson(call, notifierForm), ["url"]);
    return null;
  },
};
