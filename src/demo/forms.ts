import { z } from "zod";
import { Refusal } from "./http.ts";
import { amount, assetNumber, checkStored, day, flag, list, optionalId, text, uuid, whole } from "./input.ts";

export const fieldForm = z.object({
  id: optionalId,
  type: text,
  name: text,
  textValue: text,
  // One that a JavaScript number would round comes as its digits.
  numberValue: whole.or(z.string().regex(/^-?\d{16,19}$/)),
  booleanValue: flag,
});
export type FieldForm = z.output<typeof fieldForm>;

export function checkField(field: FieldForm): void {
  if (!["text", "number", "boolean", "time"].includes(field.type)) throw new Refusal();
  checkStored(field, { textValue: 500 });
}

const detailsForm = z.object({
  assetId: assetNumber,
  name: text,
  description: text,
  quantity: amount,
  insured: flag,
  archived: flag,
  syncChildEntityLocations: flag,
  serialNumber: text,
  modelNumber: text,
  manufacturer: text,
  lifetimeWarranty: flag,
  warrantyExpires: day,
  warrantyDetails: text,
  purchaseDate: day,
  purchaseFrom: text,
  purchasePrice: amount,
  soldDate: day,
  soldTo: text,
  soldPrice: amount,
  soldNotes: text,
  notes: text,
});
/** An entity's own columns. */
export type Details = z.output<typeof detailsForm>;
export const EMPTY_DETAILS: Details = detailsForm.parse({});

export const DETAIL_BYTES = {
  serialNumber: 255,
  modelNumber: 255,
  manufacturer: 255,
  warrantyDetails: 1000,
  soldNotes: 1000,
  notes: 1000,
};

const links = { parentId: optionalId, entityTypeId: optionalId, tagIds: list(uuid) };
export const createForm = z.object({ ...links, name: text, description: text, quantity: amount });
export const replaceForm = detailsForm.extend({ ...links, id: optionalId, fields: list(fieldForm) });
export type ReplaceForm = z.output<typeof replaceForm>;

export const maintenanceForm = z.object({
  completedDate: day,
  scheduledDate: day,
  name: text,
  description: text,
  cost: z
    .string()
    .regex(/^-?\d+(\.\d*)?(e[+-]?\d+)?$/i)
    .nullish()
    .transform((cost) => String(Number(cost ?? 0))),
});
export type MaintenanceForm = z.output<typeof maintenanceForm>;
