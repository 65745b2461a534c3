import type { EntityOut, EntitySummary, EntityTypeSummary, TagSummary } from "../../generated/types.ts";
import { idOrNone } from "../homebox/ids.ts";
import { SeenChanges } from "./seen.ts";
import { type Thing, thingFromRecord, thingFromRow } from "./thing.ts";

/** `parentId` is empty at the top level. */
export type Tag = Pick<TagSummary, "id" | "name" | "description" | "color" | "icon"> & { parentId: string };
export type ThingType = Pick<EntityTypeSummary, "id" | "name" | "isLocation" | "createdAt">;

/**
 * What the mirror holds. Replies from Homebox can overtake each other, so a reader takes a `moment` before it
 * asks, and what it brings back is ignored for anything that we wrote after that moment.
 */
export class Contents {
  readonly things = new Map<string, Thing>();
  /** Things whose details are missing or out of date. */
  readonly unread = new Set<string>();
  /** Those of them of which the export has not given even the columns. */
  readonly blank = new Set<string>();
  /** When each thing's own record was last read, which alone shows its files and its fields' types. */
  readonly recordReadAt = new Map<string, number>();
  readonly seen = new SeenChanges();
  tags: ReadonlyMap<string, Tag> = new Map();
  types: ReadonlyMap<string, ThingType> = new Map();
  /** Moves with every change. */
  version = 0;
  /** How many records were read, whether or not they had changed. */
  recordsRead = 0;
  #clock = 0;
  readonly #writtenAt = new Map<string, number>();

  moment(): number {
    return this.#clock;
  }

  writtenSince(id: string, moment: number): boolean {
    return (this.#writtenAt.get(id) ?? 0) > moment;
  }

  takeRows(rows: readonly EntitySummary[], moment: number): void {
    for (const row of rows) {
      if (!this.writtenSince(row.id, moment)) this.set(thingFromRow(row, this.things.get(row.id)));
    }
  }

  /** Takes a record as just read, or the news that it is gone. */
  takeRecord(id: string, record: EntityOut | undefined, moment: number): void {
    if (this.writtenSince(id, moment)) return;
    if (!record) {
      this.remove([id]);
      return;
    }
    this.set(thingFromRecord(record, this.things.get(id)));
    this.recordReadAt.set(id, Date.now());
    this.recordsRead++;
  }

  takeExported(thing: Thing): void {
    this.set(thing);
    this.blank.delete(thing.id);
    this.recordReadAt.delete(thing.id);
  }

  /** Takes the result of our own write, which outranks every read still under way. */
  takeWritten(id: string, record: EntityOut | undefined): void {
    this.seen.ignore(id, () => this.takeRecord(id, record, this.#clock));
    this.#writtenAt.set(id, ++this.#clock);
  }

  /** Call while no read is under way. */
  forgetWrites(): void {
    this.#writtenAt.clear();
  }

  set(thing: Thing): void {
    const held = this.things.get(thing.id);
    if (held === thing) return;
    for (const ids of [this.unread, this.blank]) {
      if (thing.readAt === 0) ids.add(thing.id);
      else ids.delete(thing.id);
    }
    this.things.set(thing.id, thing);
    this.version++;
    this.seen.note(thing.id, held, thing);
  }

  /** Homebox leaves the children with no parent, and does not move their `updatedAt`. */
  remove(ids: readonly string[]): void {
    const gone = new Set(ids.filter((id) => this.things.has(id)));
    if (gone.size === 0) return;
    for (const id of gone) {
      this.seen.note(id, this.things.get(id), undefined);
      for (const held of [this.things, this.unread, this.blank, this.recordReadAt]) held.delete(id);
    }
    for (const thing of this.things.values()) {
      if (gone.has(thing.parentId)) this.set({ ...thing, parentId: "" });
    }
    this.version++;
  }

  takeTags(rows: readonly (Omit<Tag, "parentId"> & { parentId?: string | null })[]): void {
    const tags = rows.map(({ id, name, description, color, icon, parentId }) => ({
      id,
      name,
      description,
      color,
      icon,
      parentId: idOrNone(parentId),
    }));
    this.tags = this.#replaced(this.tags, tags);
  }

  takeTypes(rows: readonly ThingType[]): void {
    const types = rows.map(({ id, name, isLocation, createdAt }) => ({ id, name, isLocation, createdAt }));
    this.types = this.#replaced(this.types, types);
  }

  /** Keeps the old map when nothing differs, so that what was worked out from it stays good. */
  #replaced<Row extends { id: string }>(old: ReadonlyMap<string, Row>, rows: Row[]): ReadonlyMap<string, Row> {
    if (JSON.stringify([...old.values()]) === JSON.stringify(rows)) return old;
    this.version++;
    return new Map(rows.map((row) => [row.id, row]));
  }
}
