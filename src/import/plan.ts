import { Failure } from "../base/failure.ts";
import { groupBy } from "../base/groups.ts";
import { nameKey } from "../base/text.ts";
import type { ItemInput } from "../changes/plan/input.ts";
import type { Planner } from "../changes/planner.ts";
import { type FieldData, fieldsIn, idsIn, type Slots, slotsOf, TAG, typed } from "../changes/slots.ts";
import { isPlaceholderId, type Step } from "../changes/steps.ts";
import { assetNumber, formatAssetId } from "../homebox/ids.ts";
import type { Tag } from "../inventory/contents.ts";
import { fieldValue, type Thing } from "../inventory/thing.ts";
import { arrange, type Placed } from "./arrange.ts";
import { comparable } from "./facts.ts";
import { identify, type Job, Matches, nameOf, withoutRepeats } from "./identify.ts";
import { type Placement, Places } from "./places.ts";
import { byPosition, Problems } from "./problems.ts";
import type { Row } from "./rows.ts";
import type { Listing } from "./sheets.ts";

const MAX_STEPS = 50_000;

/** What becomes of a row. One that changes nothing has no step. */
export interface Result {
  row: Row;
  step?: Step;
}

/** Adds a file's rows to a plan, or refuses it with every row that cannot be planned. */
export function planImport(listing: Listing, planner: Planner, trustIds = false): Result[] {
  const job: Job = {
    snapshot: planner.snapshot,
    names: groupBy(planner.snapshot.all, ({ name }) => nameKey(name)),
    matches: new Matches(),
    problems: new Problems(),
    remarks: listing.remarks,
  };
  const rows = withoutRepeats(listing.rows, job);
  identify(rows, job, trustIds);
  const places = new Places(rows, listing, job);
  const ordered = arrange(rows, places, job);
  job.problems.refuseIfAny();
  const writer = new RowPlanner(listing, planner, places, job);
  const results = ordered.map((placed): Result => {
    const count = planner.steps.length;
    if (count + planner.targets.steps.length > MAX_STEPS)
      throw new Failure("It makes too many places and tags: the limit is 50,000, things included. Import it in parts.");
    job.problems.within(placed.row, () => writer.plan(placed));
    const step = planner.steps.length > count ? planner.steps.at(-1) : undefined;
    return { row: placed.row, step };
  });
  job.problems.refuseIfAny();
  keepClearOfWantedIds(planner);
  return results.sort((a, b) => byPosition(a.row, b.row));
}

class RowPlanner {
  readonly #planner: Planner;
  readonly #places: Places;
  readonly #job: Job;
  readonly #isExport: boolean;
  readonly #ids = new Map<Row, string>();
  readonly #parents = new Map<Placement, string>();
  /** Places made inside things that this import adds, by parent and name. */
  readonly #inner = new Map<string, string>();
  readonly #assetIds = new Set<string>();
  readonly #tags: Map<string, Tag[]>;
  readonly #tagPaths = new Map<string, string[]>();
  /** The names of things that no row stands for. */
  readonly #unmatched: Set<string>;

  constructor({ origin, rows }: Listing, planner: Planner, places: Places, job: Job) {
    this.#planner = planner;
    this.#places = places;
    this.#job = job;
    this.#isExport = origin === "own" || origin === "homebox";
    this.#tags = groupBy(job.snapshot.tags.values(), ({ name }) => nameKey(name));
    this.#unmatched = new Set(
      [...job.names].flatMap(([name, things]) => (things.every((thing) => job.matches.taken.has(thing)) ? [] : name)),
    );
    for (const { tagPaths = [] } of rows)
      for (const path of tagPaths) this.#tagPaths.set(nameKey(path.at(-1) ?? ""), path);
  }

  plan({ row, placement }: Placed): void {
    const thing = this.#job.matches.things.get(row);
    const before = thing ? slotsOf(thing) : {};
    const { values, fields } = withoutMendsOver(before, row);
    // Spreading would give each row's objects a hidden class of their own, which doubles the memory of a large file.
    const slots = Object.assign(
      this.#fields(fields, before),
      this.#tagSlots(row, thing, before),
      this.#type(row, thing),
    );
    if (placement) slots.parentId = this.#parentAt(placement);
    const input = Object.assign({}, values, { assetId: this.#assetId(row, thing), slots }) as ItemInput;
    if (thing) this.#update(thing, input, row);
    else if (!row.isPlace && this.#unmatched.has(nameKey(nameOf(row))))
      this.#job.remarks.add(
        "Added, though Homebox has a thing of that name in another place or with other details",
        row,
      );
    this.#ids.set(row, thing?.id ?? this.#planner.add(input));
  }

  #update(thing: Thing, { slots = {}, ...values }: ItemInput, row: Row): void {
    const differing = Object.entries(values).filter(
      ([key, value]) =>
        value !== undefined && comparable(value as string) !== comparable(thing[key as keyof Thing] as string),
    );
    const set: ItemInput = Object.fromEntries(differing);
    if (row.uuid !== thing.id && nameKey(set.name ?? "") === nameKey(thing.name)) delete set.name;
    if (slots.parentId === thing.parentId) delete slots.parentId;
    if (Object.keys({ ...set, ...slots }).length > 0)
      this.#planner.edit(thing, { set: { ...set, slots } }, { skipUnchanged: true });
  }

  /** A printed label must go on working, so an asset ID changes only where the row is surely that thing's own. */
  #assetId(row: Row, thing?: Thing): string | undefined {
    const wanted = row.values.assetId as string | undefined;
    if (!wanted || wanted === thing?.assetId) return undefined;
    const isFree = this.#job.snapshot.withAssetId(wanted).length === 0 && !this.#assetIds.has(wanted);
    if ((isFree && !thing?.assetId) || (thing && row.uuid === thing.id)) {
      this.#assetIds.add(wanted);
      return wanted;
    }
    const remark = thing ? "Keeps the asset ID that it has in Homebox" : "Its asset ID is taken, so it gets a new one";
    this.#job.remarks.add(remark, row);
    return undefined;
  }

  #parentAt(placement: Placement): string {
    const known = this.#parents.get(placement);
    if (known !== undefined) return known;
    const start = typeof placement.start === "string" ? placement.start : (this.#ids.get(placement.start) ?? "");
    const { id, missing } = this.#places.walk(start, placement.names);
    // The planner makes missing places before anything else, which is too early for these.
    const parentId = isPlaceholderId(id)
      ? missing.reduce((outer, name) => this.#innerPlace(outer, name), id)
      : this.#planner.targets.placeAt(missing, id);
    this.#parents.set(placement, parentId);
    return parentId;
  }

  #innerPlace(parent: string, name: string): string {
    const key = `${parent} ${nameKey(name)}`;
    if (!this.#inner.has(key)) this.#inner.set(key, this.#planner.add({ name, parent, isPlace: true }));
    return this.#inner.get(key) as string;
  }

  /** Only the fields that the row changes. A field keeps its type where the value fits. */
  #fields(fields: Row["fields"], before: Slots): Slots {
    const slots: Slots = {};
    for (const [key, given] of groupBy(fields, (field) => field.key)) {
      const present = fieldsIn(before, key);
      const merged = given.map(({ name, text, type }, at): FieldData => {
        const old = present[at];
        const isKept = old && (text === "" || comparable(text) === comparable(fieldValue(old)));
        return isKept ? old : { name: old?.name ?? name, ...typed(text, type ?? old?.type) };
      });
      if (merged.some((field, at) => field !== present[at])) slots[key] = [...merged, ...present.slice(merged.length)];
    }
    return slots;
  }

  /** A thing's own exported row lists all its tags. Any other row only adds some. */
  #tagSlots(row: Row, thing: Thing | undefined, before: Slots): Slots {
    const slots: Slots = {};
    const paths = [...(row.tagPaths ?? [])];
    const held = idsIn(before, TAG);
    for (const name of row.tags) {
      const key = nameKey(name);
      const namesakes = this.#tags.get(key) ?? [];
      const at = paths.findIndex((path) => nameKey(path.at(-1) ?? "") === key);
      const [path] = at < 0 ? [] : paths.splice(at, 1);
      const own = namesakes.filter(({ id }) => held.includes(id));
      const kept = own.find(({ id }) => !slots[TAG + id]) ?? (path ? undefined : own[0]);
      slots[TAG + (kept?.id ?? this.#tagId(name, namesakes, path))] = true;
    }
    const isComplete = this.#isExport && row.tags.length > 0 && row.uuid === thing?.id;
    for (const id of held) {
      if (slots[TAG + id]) delete slots[TAG + id];
      else if (isComplete && this.#job.snapshot.tags.has(id)) slots[TAG + id] = null;
    }
    return slots;
  }

  #tagId(name: string, namesakes: Tag[], path?: string[]): string {
    const { targets } = this.#planner;
    if (path) return targets.tagAt(path);
    const existing = namesakes.length === 1 ? namesakes[0] : namesakes.find(({ parentId }) => !parentId);
    if (existing) return existing.id;
    if (namesakes.length > 1 || (!this.#isExport && name.includes("/") && !name.includes("://")))
      return targets.tag(name);
    return targets.tagAt(this.#tagPaths.get(nameKey(name)) ?? [name]);
  }

  #type({ type, isPlace }: Row, thing?: Thing): Slots {
    const { targets, snapshot } = this.#planner;
    const isLocation = isPlace ?? thing?.isPlace;
    const named = type ? targets.type(type, { isLocation: isLocation ?? false }) : thing?.typeId;
    const fits = isLocation === undefined || (snapshot.types.get(named ?? "")?.isLocation ?? isLocation) === isLocation;
    const entityTypeId = named !== undefined && fits ? named : targets.defaultType(isLocation ?? false);
    return entityTypeId === thing?.typeId ? {} : { entityTypeId };
  }
}

/** A value that Homebox has is better than a mended cell, which then has no text to keep either. */
function withoutMendsOver(stored: Slots, row: Row): Pick<Row, "values" | "fields"> {
  const held = row.mended.filter((key) => stored[key]);
  if (held.length === 0) return row;
  return {
    values: Object.fromEntries(Object.entries(row.values).filter(([key]) => !held.includes(key))),
    fields: row.fields.filter(({ key, keptFor }) => !held.includes(keptFor ?? key)),
  };
}

/** New things are numbered on from the highest asset ID so far, and would take the ones that later rows bring. */
function keepClearOfWantedIds({ steps, targets, snapshot }: Planner): void {
  const highestOf = (assetIds: unknown[]): number =>
    assetIds.reduce<number>((most, assetId) => Math.max(most, assetNumber(String(assetId)) ?? 0), 0);
  const all = [...targets.steps, ...steps];
  const wanted = highestOf(
    all.map((step) => (step.kind === "create" ? step.slots : step.kind === "edit" ? step.edit.set : {})?.assetId),
  );
  if (wanted <= highestOf(snapshot.all.map(({ assetId }) => assetId))) return;
  let highest = Math.max(wanted, highestOf([...snapshot.shown.assetIds()]));
  for (const step of all) if (step.kind === "create") step.slots.assetId ??= formatAssetId(++highest);
}
