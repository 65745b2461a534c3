import type { EntityTemplateOut } from "../../generated/types.ts";
import { Failure } from "../../src/base/failure.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import type { ItemInput } from "../../src/changes/plan/input.ts";
import { fieldKey, typed } from "../../src/changes/slots.ts";
import { unknownName } from "../../src/inventory/references.ts";
import { fieldValue } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";

/** By name or id. */
export async function findTemplate(reference: string, context: Context): Promise<EntityTemplateOut> {
  const { api } = (await context.workspace()).homebox;
  const templates = (await api.getTemplates()) ?? [];
  const wanted = nameKey(reference);
  const matches = templates.filter(({ id, name }) => id === wanted || nameKey(name) === wanted);
  const ids = matches.map(({ id }) => id);
  if (ids.length > 1) throw new Failure(`${quote(reference)} is ambiguous. Give the id of one: ${ids.join(", ")}.`);
  const names = templates.map(({ name }) => name);
  return api.getTemplatesById({ id: ids[0] ?? unknownName("template", reference, names) }, context.signal);
}

/** The template's defaults, wherever the item gives no value of its own. */
export function withDefaults(item: ItemInput, template: EntityTemplateOut): ItemInput {
  const defaults: ItemInput = {
    parent: template.defaultLocation?.id,
    description: template.defaultDescription,
    quantity: template.defaultQuantity || 1,
    insured: template.defaultInsured,
    manufacturer: template.defaultManufacturer,
    modelNumber: template.defaultModelNumber,
    lifetimeWarranty: template.defaultLifetimeWarranty && !item.warrantyExpires,
    warrantyDetails: template.defaultWarrantyDetails,
    tags: template.defaultTags?.map((tag) => tag.id),
    // As slots, since a field that is there to be filled in is blank.
    slots: Object.fromEntries(
      (template.fields ?? []).map((field) => [
        fieldKey(field.name),
        [{ ...typed(fieldValue(field), field.type), name: field.name }],
      ]),
    ),
  };
  const given = Object.entries(item).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(given) };
}
