import { Failure, UnknownReference } from "../base/failure.ts";
import { parentsFirst } from "../base/ordering.ts";
import { oneLine, quote } from "../base/text.ts";
import { checkTexts } from "../homebox/limits.ts";
import type { RecordKind, Stored, Values } from "../homebox/records.ts";
import { customFieldNames } from "../inventory/fields.ts";
import { checkNotReassigned, type Kind } from "../inventory/references.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { isOwned, type Thing } from "../inventory/thing.ts";
import { recordName } from "./describe.ts";
import { checkLists, clearingOf, type EditInput, type ItemInput, valuesOf } from "./plan/input.ts";
import { hasWordsOf } from "./plan/near-miss.ts";
import { type TargetOptions, Targets } from "./plan/targets.ts";
import { differingKeys, type Edit, edited, fieldKey, type Slots, slotsOf, TAG } from "./slots.ts";
import type { Plan, Step } from "./steps.ts";

type AddOptions = Pick<Extract<Step, { kind: "add" }>, "owner" | "file" | "reuse">;

export interface Attaching {
  /** From `Changes.keepFile`. Give this or `url`. */
  file?: string;
  url?: string;
  title: string;
  type: string;
  primary?: boolean;
}

interface EditOptions {
  /** A thing that would not change gets no step. Otherwise that is left to Homebox's live record. */
  skipUnchanged?: boolean;
  /** The thing stays where it is, and gets only the rest of the edit. */
  keepParent?: boolean;
}

/** Collects the steps of one change. Every reference and value is checked here, before the first request. */
export class Planner {
  readonly snapshot: Snapshot;
  readonly targets: Targets;
  readonly steps: Step[] = [];
  /** A thing was chosen by a part of its name, so the owner must see a preview. */
  hasGuessed = false;
  readonly #labels = new Map<string, string>();
  readonly #notes = new Set<string>();
  #fieldNames: string[] | undefined;
  readonly #assetIds = new Set<string>();
  /** The parents that this change gives, so that two moves cannot form a cycle together. */
  readonly #parents = new Map<string, string>();

  constructor(snapshot: Snapshot, options: TargetOptions = {}) {
    this.snapshot = snapshot;
    this.targets = new Targets(snapshot, options);
  }

  plan(title: string, more: Partial<Plan> = {}): Plan {
    return {
      title,
      steps: inRunningOrder([...this.targets.steps, ...this.steps]),
      ...more,
      notes: [...this.targets.notes, ...this.#notes, ...(more.notes ?? [])],
    };
  }

  /** Resolves the thing to be changed. Unlike a read, it refuses guesses and asset IDs that have been reassigned. */
  target(reference: string, kind: Exclude<Kind, "tag"> = "entity"): Thing {
    checkNotReassigned(this.snapshot, reference);
    return this.snapshot.resolve(reference, kind);
  }

  /** Like `target`, but also takes words that only one owned item has in its name. */
  likelyTarget(reference: string): Thing {
    try {
      return this.target(reference);
    } catch (error) {
      if (!(error instanceof UnknownReference) || !/\p{L}{3}/u.test(reference)) throw error;
      const [only, other] = this.snapshot.all.filter((thing) => isOwned(thing) && hasWordsOf(thing.name, reference));
      if (!only || other) throw error;
      this.hasGuessed = true;
      this.#notes.add(`${quote(reference)} is taken to be ${quote(only.name)}.`);
      return only;
    }
  }

  /** Gives a placeholder id, which later steps may use as a `parent` or an owner. */
  add(input: ItemInput): string {
    const edit = this.#valuesOf(input);
    if (!edit.set.name) throw new Failure("name is required.");
    const entityTypeId = edit.set.entityTypeId ?? this.targets.defaultType(false);
    return this.#create(edited({ quantity: 1, entityTypeId }, edit));
  }

  /** Gives the slots that would change, going by the mirror. */
  edit(thing: Thing, input: EditInput, { skipUnchanged = false, keepParent = false }: EditOptions = {}): string[] {
    const edit = this.#editOf(input, thing);
    if (keepParent) delete edit.set.parentId;
    const before = slotsOf(thing);
    // The purchase date of a record that is not read yet is found when the step is applied.
    const keys = differingKeys(before, edited(before, thing.readAt ? edit : { ...edit, warranty: undefined }));
    if (keys.includes("assetId")) this.#claimAssetId(edit.set, thing.id);
    if (keys.includes("parentId")) this.#move(thing, String(edit.set.parentId ?? ""));
    const isNeedless = keys.length === 0 && skipUnchanged && thing.readAt;
    if (!isNeedless && !(keepParent && isEmpty(edit)))
      this.steps.push({ kind: "edit", id: thing.id, label: this.labelOf(thing.id), edit });
    return keys;
  }

  /** Adds a record with these slots, as edited. Gives its placeholder id and what it will hold. */
  addEdited(original: Slots, input: EditInput): { id: string; slots: Slots } {
    const slots = edited(original, this.#editOf(input));
    return { id: this.#create(slots), slots };
  }

  /** The thing must be empty by then: see `planRemoval`. */
  delete({ id }: Thing, parts?: string[]): void {
    this.steps.push({ kind: "delete", id, label: this.labelOf(id), parts });
  }

  attach(owner: string, { file, ...values }: Attaching): string {
    if (values.url !== undefined && !/^https?:\/\/\S+$/i.test(values.url))
      throw new Failure("A link must be an http or https address.");
    return this.addRecord("attachment", values, { owner, file });
  }

  addRecord(record: RecordKind, values: Values, { owner, file, reuse }: AddOptions = {}): string {
    checkTexts(record, values);
    const id = this.targets.placeholderId();
    this.steps.push({
      kind: "add",
      record,
      id,
      owner,
      values,
      file,
      reuse,
      label: owner ? this.labelOf(owner) : recordName(record, values),
    });
    return id;
  }

  /** Changes a tag, type or template, if it still holds the values that it had. */
  changeRecord(record: RecordKind, { id, values: before }: Stored, values: Values): void {
    const expect = Object.fromEntries(Object.keys(values).map((key) => [key, before[key]]));
    if (Object.keys(values).length > 0)
      this.steps.push({ kind: "change", record, id, label: recordName(record, before), values, expect });
  }

  labelOf(id: string): string {
    const thing = this.snapshot.things.get(id);
    return thing ? oneLine(`${this.snapshot.ref(thing)} ${thing.name}`) : (this.#labels.get(id) ?? id);
  }

  #fieldsInUse(): string[] {
    this.#fieldNames ??= customFieldNames(this.snapshot);
    return this.#fieldNames;
  }

  #create(slots: Slots): string {
    const id = this.targets.placeholderId();
    const label = oneLine(String(slots.name));
    this.#claimAssetId(slots, id);
    this.targets.noteAdded(String(slots.name), String(slots.parentId ?? ""), id);
    this.#labels.set(id, label);
    this.#parents.set(id, String(slots.parentId ?? ""));
    this.steps.push({ kind: "create", id, label, slots });
    return id;
  }

  #editOf(input: EditInput, thing?: Thing): Edit & { set: Slots } {
    checkLists(input);
    const {
      set = {},
      clear = [],
      addTags = [],
      removeTags = [],
      adjustQuantity,
      appendNotes,
      replace,
      adjust,
      renameField,
    } = input;
    const edit = this.#valuesOf(set, thing);
    const cleared = clearingOf(clear, () => this.#fieldsInUse());
    const setFields = new Set(edit.fields.map(({ name }) => fieldKey(name)));
    const both =
      Object.keys(cleared.set).find((key) => key in edit.set) ??
      cleared.fields.find(({ name }) => setFields.has(fieldKey(name)))?.name;
    if (both) throw new Failure(`${both} is both set and cleared.`);
    if (adjustQuantity && "quantity" in edit.set) throw new Failure("Give either quantity or adjustQuantity.");
    for (const tag of removeTags) edit.set[TAG + this.snapshot.resolve(tag, "tag").id] = null;
    for (const tag of addTags) edit.set[TAG + this.targets.tag(tag)] = true;
    return {
      ...edit,
      set: { ...cleared.set, ...edit.set },
      fields: [...cleared.fields, ...edit.fields],
      onlyTags: edit.onlyTags ?? cleared.onlyTags,
      adjustQuantity,
      appendNotes: appendNotes?.toWellFormed(),
      replace,
      adjust,
      renameField,
    };
  }

  #valuesOf(input: ItemInput, thing?: Thing): Edit & ReturnType<typeof valuesOf> {
    const { parent, tags, type, isPlace } = input;
    const edit = valuesOf(input, this.#notes);
    if (parent) edit.set.parentId = this.targets.parent(parent);
    if (type) edit.set.entityTypeId = this.targets.type(type);
    else if (isPlace !== undefined && isPlace !== thing?.isPlace)
      edit.set.entityTypeId ??= this.targets.defaultType(isPlace);
    // Models send an empty list for "not given"; `clear` takes all tags away.
    return { ...edit, onlyTags: tags?.length ? tags.map((tag) => this.targets.tag(tag)) : undefined };
  }

  #claimAssetId({ assetId }: Slots, id: string): void {
    if (typeof assetId !== "string" || assetId === "") return;
    const holder = this.snapshot.withAssetId(assetId).find((thing) => thing.id !== id);
    if (holder) throw new Failure(`Asset ID ${assetId} already belongs to ${quote(holder.name)}.`);
    if (this.#assetIds.has(assetId)) throw new Failure(`Asset ID ${assetId} cannot go to two things.`);
    this.#assetIds.add(assetId);
  }

  #move(thing: Thing, parentId: string): void {
    const planned = (id: string): string | undefined => {
      const step = this.targets.steps.find((other) => other.kind === "create" && other.id === id);
      return step?.kind === "create" ? String(step.slots.parentId) : undefined;
    };
    const ancestors = new Set<string>();
    let id = parentId;
    while (id && !ancestors.has(id)) {
      ancestors.add(id);
      id = this.#parents.get(id) ?? this.snapshot.things.get(id)?.parentId ?? planned(id) ?? "";
    }
    if (ancestors.has(thing.id))
      throw new Failure(`${quote(thing.name)} cannot go inside itself, or inside something that it contains.`);
    this.#parents.set(thing.id, parentId);
  }
}

function isEmpty({ set = {}, fields = [], ...rest }: Edit): boolean {
  return Object.keys(set).length + fields.length === 0 && !Object.values(rest).some(Boolean);
}

/** A new place is planned ahead of all else, but may lie inside something that the change adds. */
function inRunningOrder(steps: Step[]): Step[] {
  const creates = new Map(steps.flatMap((step) => (step.kind === "create" ? [[step.id, step]] : [])));
  const settingsFirst = steps.toSorted((a, b) => Number(isSetting(b)) - Number(isSetting(a)));
  return parentsFirst(settingsFirst, (step) => {
    const parent = step.kind === "create" && creates.get(String(step.slots.parentId));
    return parent ? [parent] : [];
  });
}

/** Tags and types depend on no entity. */
function isSetting(step: Step): boolean {
  return step.kind === "add" && !step.owner;
}
