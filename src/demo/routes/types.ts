import { z } from "zod";
import type { Routes, SignedInCall } from "../call.ts";
import { created, found, Refusal } from "../http.ts";
import { checkStored, flag, NIL, optionalId, readJson, text } from "../input.ts";
import { entitiesOf } from "../inventory.ts";
import { newRow, update } from "../stamps.ts";
import { announce, byName, type Collection, type EntityType, insert } from "../store.ts";
import { typeView } from "../views.ts";
import { templateRow } from "./templates.ts";

const typeForm = z.object({ name: text, isLocation: flag, icon: text, defaultTemplateId: optionalId });

function readType(call: SignedInCall): z.output<typeof typeForm> {
  const { defaultTemplateId, ...values } = readJson(call, typeForm);
  if (defaultTemplateId) found(call.collection.templates.get(defaultTemplateId));
  checkStored(values, { icon: 255 });
  return { ...values, defaultTemplateId };
}

function withTemplate(collection: Collection, type: EntityType): object {
  const template = collection.templates.get(type.defaultTemplateId ?? NIL);
  return { ...typeView(type), defaultTemplateId: template?.id, defaultTemplate: template && templateRow(template) };
}

export const typeRoutes: Routes = {
  "GET /entity-types": ({ collection }) =>
    byName(collection.types.values()).map((type) => withTemplate(collection, type)),

  "POST /entity-types"(call) {
    const type = insert(call.collection.types, { ...newRow(), ...readType(call) });
    announce(call.collection, "entity");
    return created(typeView(type));
  },

  "PUT /entity-types/:id"(call) {
    const values = readType(call);
    const type = update(found(call.collection.types.get(call.id)), values);
    announce(call.collection, "entity");
    return withTemplate(call.collection, type);
  },

  "DELETE /entity-types/:id"({ collection, id }) {
    if (entitiesOf(collection).some(({ type }) => type.id === id)) throw new Refusal();
    collection.types.delete(id);
    announce(collection, "entity");
  },
};
