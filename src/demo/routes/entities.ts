import { z } from "zod";
import type { Routes } from "../call.ts";
import { createForm, replaceForm } from "../forms.ts";
import { created, found } from "../http.ts";
import { checkForm, flag, NAME_LIMITS, optionalId, readJson, text, uuid } from "../input.ts";
import {
  addEntity,
  betweenSteps,
  findLinks,
  newField,
  nextAssetId,
  patchEntity,
  removeEntity,
  replaceEntity,
  tipsBoxesOut,
} from "../inventory.ts";
import { newRow } from "../stamps.ts";
import { announce, insert } from "../store.ts";
import { entityView } from "../views.ts";

const patchForm = z.object({
  id: optionalId,
  quantity: z.number().nullish(),
  parentId: optionalId,
  entityTypeId: optionalId,
  tagIds: z.array(uuid).nullish(),
});

const copyForm = z.object({ copyMaintenance: flag, copyAttachments: flag, copyCustomFields: flag, copyPrefix: text });

export const entityRoutes: Routes = {
  "GET /entities/:id": ({ collection, id }) => entityView(found(collection.entities.get(id))),

  async "POST /entities"(call) {
    const { collection } = call;
    const form = readJson(call, createForm);
    checkForm("EntityCreate", form, ["name"], NAME_LIMITS);
    const { name, description, quantity } = form;
    // Creates that overlap get the same asset ID.
    const assetId = nextAssetId(collection);
    await betweenSteps();
    const entity = addEntity(collection, { name, description, quantity, assetId }, findLinks(collection, form));
    return created(entityView(entity));
  },

  async "PUT /entities/:id"(call) {
    const form = readJson(call, replaceForm);
    checkForm("EntityUpdate", form, ["name"], { ...NAME_LIMITS, purchaseFrom: 255, soldTo: 255 });
    const entity = [...call.store.collections.values()].map(({ entities }) => entities.get(call.id)).find(Boolean);
    await replaceEntity(call.collection, entity, form, tipsBoxesOut(call.store.settings));
    return entityView(found(entity));
  },

  "PATCH /entities/:id"(call) {
    const { collection, id } = call;
    const form = readJson(call, patchForm);
    const links = findLinks(collection, form);
    const entity = collection.entities.get(id);
    if (entity) patchEntity(entity, links, form.quantity ?? undefined, tipsBoxesOut(call.store.settings));
    if (entity || !links.parent) announce(collection, "entity");
    return entityView(found(entity));
  },

  "DELETE /entities/:id"({ collection, id }) {
    removeEntity(collection, found(collection.entities.get(id)));
    announce(collection, "entity");
  },

  "POST /entities/:id/duplicate"(call) {
    const { collection, id } = call;
    const options = readJson(call, copyForm);
    const original = found(collection.entities.get(id));
    const name = (options.copyPrefix || "Copy of ") + original.details.name;
    const copy = addEntity(collection, { ...original.details, name, assetId: nextAssetId(collection) }, original);
    if (options.copyCustomFields) copy.fields = original.fields.map(newField);
    if (options.copyAttachments) {
      copy.attachments = original.attachments.map(({ thumbnail, ...attachment }) => ({ ...attachment, ...newRow() }));
    }
    if (options.copyMaintenance) {
      for (const entry of [...collection.maintenance.values()].filter(({ entity }) => entity === original)) {
        insert(collection.maintenance, { ...entry, id: crypto.randomUUID(), entity: copy });
      }
    }
    return created(entityView(copy));
  },
};
