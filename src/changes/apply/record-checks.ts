import { isDeepStrictEqual } from "node:util";
import { unlessMissing } from "../../homebox/errors.ts";
import { recordStore, type Stored, uploadedTitle, type Values } from "../../homebox/records.ts";
import { hashOf } from "../journal/kept-files.ts";
import type { AddStep, ChangeStep } from "../steps.ts";
import type { Batch } from "./batch.ts";

/** Homebox fills these in by itself: a first photo is primary, and a template's quantity is 1. */
const FILLED_IN = ["primary", "defaultQuantity"];

/** Whether Homebox holds the value that was sent, in whatever form it gives it back. */
export function isStoredAs(key: string, sent: unknown, held: unknown): boolean {
  if (key === "cost") return Number(sent || 0) === Number(held || 0);
  return (isBlank(sent) && isBlank(held)) || isDeepStrictEqual(sent, held);
}

/** The keys of a new record that were given a value, and do not hold it. */
export function keysNotStored(sent: Values, held: Values): string[] {
  return Object.keys(held).filter((key) => !isBlank(sent[key]) && !isStoredAs(key, sent[key], held[key]));
}

/** Whether a record is the one that a step made: every value agrees, and so do a file's bytes. */
export async function isMadeBy(step: AddStep, { id, values }: Stored, batch: Batch): Promise<boolean> {
  const agrees = (key: string): boolean => {
    const sent = step.values[key];
    const held = values[key];
    if (FILLED_IN.includes(key) && isBlank(sent)) return true;
    if (key === "title" && step.file && held === uploadedTitle(sent)) return true;
    return isStoredAs(key, sent, held);
  };
  if (!Object.keys(values).every(agrees)) return false;
  if (!step.file) return true;
  const response = await unlessMissing(
    batch.homebox.api.getEntitiesByIdAttachmentsByAttachmentId({ id: step.owner ?? "", attachmentId: id }),
  );
  return response?.status === 200 && hashOf(new Uint8Array(await response.arrayBuffer())) === step.file;
}

export async function readBack(
  { record, id, owner = "" }: Pick<ChangeStep, "record" | "id" | "owner">,
  batch: Batch,
): Promise<Values | undefined> {
  return (await recordStore(record, batch.homebox).list(owner)).find((stored) => stored.id === id)?.values;
}

function isBlank(value: unknown): boolean {
  return !value || (Array.isArray(value) && value.length === 0);
}
