import pLimit from "p-limit";
import { Failure } from "../base/failure.ts";
import { groupBy } from "../base/groups.ts";
import { digest } from "../base/store.ts";
import type { Task } from "../base/task.ts";
import { nameKey, squash } from "../base/text.ts";
import { type RecordKind, recordStore, type Stored } from "../homebox/records.ts";
import { pathKey } from "../inventory/references.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";
import type { Services } from "./apply/batch.ts";
import { FIELD, fieldsIn, idsIn, type Slots, TAG } from "./slots.ts";
import { type Premise, type Question, reachesEverything, type Step } from "./steps.ts";

type Part = { id: string };

const MAX_PARALLEL_READS = 4;
/** Letters and digits together, or more digits than a date has. */
const CODE = /\d\D|\D\d|\d{9}/;
/** Another program's id may be short: "Asset tag", "Import ref", "Sortly ID". */
const ID_FIELD = / (id|ref|tag)$/i;

/** The premises of choosing these things by a filter. */
export function matching(where: string, things: readonly Thing[]): Premise[] {
  return things.map(({ id }) => ({ question: { about: "match", id, where }, answer: digestOf(true) }));
}

/** What a step relies on, whichever tool planned it. */
export function questionsOf(step: Step): Question[] {
  switch (step.kind) {
    case "create":
      return [...questionsOfSlots(step.slots), ...questionsOfNewThing(step.slots)];
    case "edit": {
      const tags = (step.edit.onlyTags ?? []).map((id): Question => ({ about: "target", id }));
      return [{ about: "thing", id: step.id }, ...questionsOfSlots(step.edit.set ?? {}), ...tags];
    }
    case "delete": {
      // An undo deletes only what has no parts, and sees to that itself.
      if (step.undoes) return [{ about: "thing", id: step.id }];
      const ids = step.survivor ? [step.id, step.survivor.id] : [step.id];
      return ids.flatMap((id): Question[] => [
        { about: "thing", id },
        { about: "parts", id },
      ]);
    }
    case "add":
      if (step.owner) return [{ about: "target", id: step.owner }];
      return [
        { about: "target", id: String(step.values.parentId ?? "") },
        { about: "namesakes", record: step.record, value: String(step.values.name) },
      ];
    case "change":
    case "drop":
      return [{ about: "record", record: step.record, id: step.id, owner: step.owner }];
    case "request":
      return reachesEverything(step) ? [{ about: "collection" }] : [];
  }
}

function questionsOfSlots(slots: Slots): Question[] {
  const ids = [slots.parentId, slots.entityTypeId, ...idsIn(slots, TAG)].filter(Boolean);
  const targets = ids.map((id): Question => ({ about: "target", id: String(id) }));
  return slots.assetId ? [...targets, { about: "assetId", value: String(slots.assetId) }] : targets;
}

/** Without these, two previews of one import could both be confirmed. */
function questionsOfNewThing(slots: Slots): Question[] {
  const name: Question = { about: "name", value: String(slots.name) };
  const fields = Object.keys(slots).flatMap((key) => (key.startsWith(FIELD) ? fieldsIn(slots, key) : []));
  const codes = codesOf(String(slots.serialNumber ?? ""), fields);
  return [name, ...codes.map((value): Question => ({ about: "code", value }))];
}

/** What an import or a reconciliation may know a thing by: its serial, and a MAC or the like in a custom field. */
function codesOf(serial: string, fields: readonly { name: string; textValue: string }[]): string[] {
  const parts = fields.flatMap(({ textValue }) => textValue.split(/[,;\s]+/));
  const ids = fields.filter(({ name }) => ID_FIELD.test(name)).map(({ textValue }) => textValue);
  return [serial, ...ids, ...parts.filter((part) => CODE.test(squash(part)))].filter(squash);
}

/** Answers questions at one moment: from a current snapshot where Homebox's lists can tell, and otherwise live. */
export class Observer {
  readonly #services: Services;
  readonly #snapshot: Snapshot;
  readonly #task: Task;
  readonly #startedAt = Date.now();
  readonly #parts = new Map<string, Promise<Part[]>>();
  readonly #lists = new Map<string, Promise<Stored[]>>();
  readonly #matches = new Map<string, Promise<Set<string>>>();
  #idsByCode: Map<string, { id: string }[]> | undefined;
  #maintenance: Promise<Map<string, Part[]>> | undefined;

  constructor(services: Services, snapshot: Snapshot, task: Task) {
    this.#services = services;
    this.#snapshot = snapshot;
    this.#task = task;
    services.journal.loadAliases();
  }

  premises(questions: Question[]): Promise<Premise[]> {
    return pLimit(MAX_PARALLEL_READS).map(questions, async (question) => {
      this.#task.signal.throwIfAborted();
      // What an undo brought back has a new id.
      const id = "id" in question ? this.#services.journal.currentId(question.id) : "";
      return { question, answer: digestOf(await this.#answer(question, id)) };
    });
  }

  /** A thing's files and maintenance entries. */
  parts(id: string): Promise<Part[]> {
    const parts = this.#parts.get(id) ?? this.#readParts(id);
    this.#parts.set(id, parts);
    return parts;
  }

  async #readParts(id: string): Promise<Part[]> {
    const { inventory } = this.#services;
    // One request serves all things.
    this.#maintenance ??= inventory.maintenance().then((entries) => groupBy(entries, ({ itemID }) => itemID));
    const entries = (await this.#maintenance).get(id) ?? [];
    const { contents, details } = inventory.mirror;
    // Checking a filter may have read it just now.
    const isFresh = (contents.recordReadAt.get(id) ?? 0) > this.#startedAt;
    const thing = isFresh ? contents.things.get(id) : await details.read(id);
    return [...(thing?.attachments ?? []), ...entries].sort((a, b) => a.id.localeCompare(b.id));
  }

  async #answer(question: Question, id: string): Promise<unknown> {
    const snapshot = this.#snapshot;
    const thing = snapshot.things.get(id);
    switch (question.about) {
      case "thing":
        return thing && [thing.updatedAt, thing.parentId, idsOf(snapshot.tagsOf(thing)), idsOf(snapshot.children(id))];
      case "parts":
        return thing && this.parts(id);
      case "target": {
        if (thing) return [thing, ...snapshot.ancestors(thing)].map((one) => [one.id, one.name, one.archived]);
        const tag = snapshot.tags.get(id);
        return tag ? snapshot.tagPath(tag) : snapshot.types.get(id);
      }
      case "name":
        // A namesake that is moved or edited may become the thing that was to be made.
        return snapshot
          .namedAsEndOf(pathKey(question.value))
          .map((one) => `${one.id} ${one.parentId} ${one.updatedAt}`)
          .sort();
      case "code":
        return idsOf(this.#withCode(question.value));
      case "assetId":
        return idsOf(snapshot.withAssetId(question.value));
      case "namesakes": {
        const records = await this.#list(question.record, "");
        return idsOf(records.filter(({ values }) => nameKey(String(values.name)) === nameKey(question.value)));
      }
      case "record": {
        const records = await this.#list(question.record, this.#services.journal.currentId(question.owner ?? ""));
        const children = records.filter(({ values }) => values.parentId === id);
        const users = question.owner ? [] : snapshot.all.filter((one) => one.tagIds.includes(id) || one.typeId === id);
        return [records.find((record) => record.id === id)?.values, idsOf(children), idsOf(users)];
      }
      case "match":
        return (await this.#selected(question.where)).has(id);
      case "collection":
        return snapshot.all.map((one) => `${one.id} ${one.updatedAt}`).sort();
    }
  }

  #withCode(wanted: string): { id: string }[] {
    this.#idsByCode ??= groupBy(
      this.#snapshot.all.flatMap(({ id, serialNumber, fields }) =>
        codesOf(serialNumber, fields).map((code) => ({ id, code })),
      ),
      ({ code }) => squash(code),
    );
    return this.#idsByCode.get(squash(wanted)) ?? [];
  }

  async #list(kind: RecordKind, owner: string): Promise<Stored[]> {
    if (owner && !this.#snapshot.things.has(owner)) return [];
    const key = `${kind} ${owner}`;
    const records = this.#lists.get(key) ?? recordStore(kind, this.#services.homebox).list(owner);
    this.#lists.set(key, records);
    return records;
  }

  #selected(where: string): Promise<Set<string>> {
    const ids = this.#matches.get(where) ?? this.#select(where);
    this.#matches.set(where, ids);
    return ids;
  }

  async #select(where: string): Promise<Set<string>> {
    const { things, isUncertain, caveats } = await this.#services.inventory
      .select(where, this.#task, { isForWrite: true })
      .catch((error: unknown) => {
        // As when a place or tag that it names has gone.
        throw error instanceof Failure ? cannotCheck(error.message) : error;
      });
    if (isUncertain) throw cannotCheck(caveats.join(" "));
    return new Set(idsOf(things));
  }
}

function cannotCheck(reason: string): Failure {
  return new Failure(`The preview's where could not be checked again, so nothing was changed. ${reason}`);
}

function idsOf(records: readonly { id: string }[]): string[] {
  return records.map(({ id }) => id).sort();
}

function digestOf(answer: unknown): string {
  return digest(JSON.stringify(answer ?? null));
}
