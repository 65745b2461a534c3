import { z } from "zod";
import type { Routes, SignedInCall } from "../call.ts";
import { createForm, type FieldForm, fieldForm } from "../forms.ts";
import { created, found } from "../http.ts";
import { checkForm, checkStored, flag, list, NAME_LIMITS, NIL, optionalId, readJson, text, uuid } from "../input.ts";
import { addEntity, findLinks, newField, nextAssetId, saveFields } from "../inventory.ts";
import { newRow, stamp, update } from "../stamps.ts";
import { announce, byName, type Collection, insert, type Template } from "../store.ts";
import { entityView } from "../views.ts";

const templateForm = z.object({
  name: text,
  description: text,
  notes: text,
  defaultQuantity: z.number().nullish(),
  defaultInsured: flag,
  defaultName: z.string().nullish(),
  defaultDescription: z.string().nullish(),
  defaultManufacturer: z.string().nullish(),
  defaultModelNumber: z.string().nullish(),
  defaultLifetimeWarranty: flag,
  defaultWarrantyDetails: z.string().nullish(),
  defaultLocationId: optionalId,
  defaultTagIds: list(uuid),
  includeWarrantyFields: flag,
  includePurchaseFields: flag,
  includeSoldFields: flag,
  fields: list(fieldForm),
});

const itemForm = createForm.extend({ quantity: z.number().nullish() });

const LIMITS = {
  ...NAME_LIMITS,
  notes: 1000,
  defaultName: 255,
  defaultDescription: 1000,
  defaultManufacturer: 255,
  defaultModelNumber: 255,
  defaultWarrantyDetails: 1000,
};

/** Unlike the rest of a template, these survive a PUT that leaves them out. */
const KEPT = {
  defaultQuantity: 1,
  defaultName: "",
  defaultDescription: "",
  defaultManufacturer: "",
  defaultModelNumber: "",
  defaultWarrantyDetails: "",
};

export function templateRow({ id, name, description, createdAt, updatedAt }: Template): object {
  return { id, name, description, createdAt, updatedAt };
}

function templateView(collection: Collection, { defaultLocationId, defaultTagIds, ...template }: Template): object {
  const place = collection.entities.get(defaultLocationId ?? NIL);
  const tags = [...collection.tags.values()].filter(({ id }) => defaultTagIds.includes(id));
  return {
    ...template,
    defaultLocation: place ? { id: place.id, name: place.details.name } : null,
    defaultTags: tags.map(({ id, name }) => ({ id, name })),
  };
}

/** A template's field keeps no number and no yes or no. */
function textOnly({ type, name, textValue }: FieldForm): FieldForm {
  return { type, name, textValue, numberValue: 0, booleanValue: false };
}

function saveTemplate(call: SignedInCall, isNew: boolean): object {
  const { collection, id } = call;
  const { fields, ...form } = readJson(call, templateForm);
  checkForm(isNew ? "EntityTemplateCreate" : "EntityTemplateUpdate", form, ["name"], LIMITS);
  findLinks(collection, { parentId: form.defaultLocationId });
  const held = isNew ? { ...newRow(), ...KEPT, fields: [] } : found(collection.templates.get(id));
  checkStored(form, LIMITS);
  const given = Object.fromEntries(Object.entries(form).filter(([, value]) => value != null));
  const template = insert(collection.templates, { ...held, defaultLocationId: undefined, ...given } as Template);
  saveFields(
    update(template),
    isNew ? fields.map(textOnly) : fields,
    (field) => ({ ...newField(textOnly(field)), timeValue: stamp() }),
    textOnly,
  );
  announce(collection, "entity");
  return templateView(collection, template);
}

export const templateRoutes: Routes = {
  "GET /templates": ({ collection }) => byName(collection.templates.values()).map(templateRow),

  "GET /templates/:id": ({ collection, id }) => templateView(collection, found(collection.templates.get(id))),

  "POST /templates": (call) => created(saveTemplate(call, true)),

  "PUT /templates/:id": (call) => saveTemplate(call, false),

  "DELETE /templates/:id"({ collection, id }) {
    collection.templates.delete(found(collection.templates.get(id)).id);
    announce(collection, "entity");
  },

  "POST /templates/:id/create-item"(call) {
    const { collection, id } = call;
    const form = readJson(call, itemForm);
    checkForm("EntityTemplateCreateItemRequest", form, ["name", "parentId"], NAME_LIMITS);
    const template = found(collection.templates.get(id));
    const details = {
      assetId: nextAssetId(collection),
      name: form.name,
      description: form.description,
      quantity: form.quantity ?? template.defaultQuantity,
      insured: template.defaultInsured,
      manufacturer: template.defaultManufacturer,
      modelNumber: template.defaultModelNumber,
      lifetimeWarranty: template.defaultLifetimeWarranty,
      warrantyDetails: template.defaultWarrantyDetails,
    };
    const item = addEntity(collection, details, findLinks(collection, form));
    item.fields = template.fields.map(textOnly).map(newField);
    return created(entityView(item));
  },
};
