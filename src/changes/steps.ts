import type { ApiRequest } from "../../generated/client.ts";
import type { RecordKind, Values } from "../homebox/records.ts";
import type { Edit, Slots } from "./slots.ts";

/**
 * A change is a list of steps, and so is its undoing. Steps are stored in the journal, so a change to these shapes
 * needs a new journal format. A step that creates something gives it a placeholder id, which later steps may use.
 */
export type Step = CreateStep | EditStep | DeleteStep | AddStep | ChangeStep | DropStep | RequestStep;

interface BaseStep {
  /** What to call the thing if it cannot be read. */
  label: string;
  /** In an undo: which stored step this is, so that none is done twice. */
  undoes?: string;
}

export interface CreateStep extends BaseStep {
  kind: "create";
  /** A stand-in, or the id that a deleted thing had. */
  id: string;
  slots: Slots;
  /** Use an existing place of this name under this parent, if another call has created one meanwhile. */
  reuse?: boolean;
  /** For restoring a deleted thing whose type has been deleted too. */
  isPlace?: boolean;
}

export interface EditStep extends BaseStep {
  kind: "edit";
  id: string;
  edit: Edit;
  /** What the slots must still hold. An undo skips the ones that do not; any other edit is skipped whole. */
  expect?: Slots;
}

export interface DeleteStep extends BaseStep {
  kind: "delete";
  id: string;
  /** Only if it still is exactly this. */
  expect?: Slots;
  /** Only if it has no files or maintenance entries but these. */
  parts?: string[];
  /** In a merge: only while the thing that stays exists, and has these files and maintenance entries. */
  survivor?: { id: string; parts: string[] };
}

interface RecordStep extends BaseStep {
  record: RecordKind;
  id: string;
  /** The entity of a maintenance entry or attachment. */
  owner?: string;
}

export interface AddStep extends RecordStep {
  kind: "add";
  values: Values;
  /** An attachment's bytes, as named by `Changes.keepFile`. */
  file?: string;
  /** Use an existing record instead, if it has the same values for these keys. */
  reuse?: string[];
  /** Of a deleted tag, type or template: the others that had its name even then. */
  namesakes?: string[];
}

export interface ChangeStep extends RecordStep {
  kind: "change";
  values: Values;
  expect?: Values;
}

export interface DropStep extends RecordStep {
  kind: "drop";
  expect?: Values;
}

/** A request that we cannot undo. It may hold secrets, so only its label reaches the journal. */
export interface RequestStep extends BaseStep {
  kind: "request";
  request: Omit<ApiRequest, "signal" | "form">;
  form?: Record<string, string | { file: string; name: string }>;
  /** A read that must still give what it gave when the request's body was made from it. */
  guard?: { request: Omit<ApiRequest, "signal" | "form">; digest: string };
}

/** Something that a plan takes for granted, put as a question that Homebox can be asked again. */
export type Question =
  /** A thing's own values, and what is directly in it. */
  | { about: "thing"; id: string }
  /** A thing's files and maintenance, which change without moving its `updatedAt`. */
  | { about: "parts"; id: string }
  /** That a parent, tag or type exists, and what is above it. */
  | { about: "target"; id: string }
  /** Which things have a name or code that the plan gives out. */
  | { about: "name" | "code" | "assetId"; value: string }
  /** Which tags, types or templates have a name that the plan gives out. */
  | { about: "namesakes"; record: RecordKind; value: string }
  /** A record's values, and what uses it. */
  | { about: "record"; record: RecordKind; id: string; owner?: string }
  /** Whether a filter selects a thing. */
  | { about: "match"; id: string; where: string }
  /** Every thing in the collection. */
  | { about: "collection" };

export interface Premise {
  question: Question;
  /** A digest of the answer that the plan went by. */
  answer: string;
}

export interface Plan {
  /** For the history. */
  title: string;
  steps: Step[];
  /** Said in the preview and in the report. */
  notes: string[];
  /** Later steps would lose data if an earlier one had failed. */
  stopOnFailure?: boolean;
  /** The change that this undoes. */
  undoes?: string;
  /** The facts that it relies on. A preview adds those that follow from the steps, and confirming checks them all. */
  premises?: Premise[];
}

/** `unknown`: Homebox gave no answer and could not be asked. It is asked again before the next change. */
export type Status = "applied" | "partial" | "unchanged" | "skipped" | "failed" | "unknown";

export interface Outcome {
  status: Status;
  label: string;
  /** Old and new values, or why not. */
  summary: string;
  /** The id of what was written. */
  id?: string;
  undo?: Step[];
  undoes?: string;
  /** Why no further step of the change may be tried. */
  stopsRun?: string;
  /** Homebox's reply to a request, or a record's values as they now are. Never stored. */
  reply?: unknown;
}

export function isPlaceholderId(id: string): boolean {
  return /^new:\d+$/.test(id);
}

/** The slots that a step sets on a thing, if it creates or edits one. */
export function slotsSetBy(step: Step): Slots | undefined {
  if (step.kind === "create") return step.slots;
  return step.kind === "edit" ? step.edit.set : undefined;
}

/** Homebox's bulk actions, its imports, and deleting the collection or the account. */
export function reachesEverything({ request: { method, path } }: RequestStep): boolean {
  return /^(POST (actions\/|.*\/import$)|DELETE (groups|users\/self)$)/.test(`${method} ${path}`);
}

/** An undo that leaves a later edit alone has done its job. */
export function isSuccess({ status }: Outcome, { undoes }: Pick<Plan, "undoes">): boolean {
  const isLeftAlone = undoes !== undefined && (status === "skipped" || status === "partial");
  return status === "applied" || status === "unchanged" || isLeftAlone;
}
