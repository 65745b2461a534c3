import { Failure } from "../base/failure.ts";
import { finder, groupBy } from "../base/groups.ts";
import { memoize } from "../base/memoize.ts";
import { nameKey, quote } from "../base/text.ts";
import { fieldKey } from "../changes/slots.ts";
import { assetIdIn, pathKey, uuidIn } from "../inventory/references.ts";
import { isOwned, type Thing } from "../inventory/thing.ts";
import { splitPath } from "../spreadsheet/format.ts";
import { ID_FIELDS } from "./headings.ts";
import { codeOfThing, type Job, nameOf } from "./identify.ts";
import { rowName, some } from "./problems.ts";
import { splitTypedPath } from "./rooms.ts";
import type { Row } from "./rows.ts";
import type { Listing } from "./sheets.ts";

/** Where a row goes: from another row, a thing's id or the top (`""`), down through places that are found or made. */
export interface Placement {
  start: Row | string;
  names: string[];
}

type Relocation = "moved" | "renamed" | undefined;

const MAX_DEPTH = 32;
const REF_KEY = fieldKey(ID_FIELDS.ref);

/** Reads what rows say about where they are. */
export class Places {
  readonly #job: Job;
  readonly #origin: Listing["origin"];
  /** An export's paths start at the top. One that a person typed may start anywhere. */
  readonly isAnchored: boolean;
  /** Our export leaves containing items out of its paths, and escapes slashes. */
  readonly #isExact: boolean;
  /** Names that hold a slash, by `pathKey`. */
  readonly #slashed: Map<string, string>;
  readonly #paths = new Map<string, string[]>();
  readonly #placements = new Map<string[], Placement>();
  readonly #children = memoize((id) => groupBy(this.#job.snapshot.children(id), ({ name }) => nameKey(name)));
  readonly #rowsAt: Map<string, Row[]>;
  readonly #rowsNamed: Map<string, Row[]>;
  readonly #rowsById = new Map<string | undefined, Row>();
  readonly #thingsWithRef: (ref: string) => Thing[];
  readonly #relocations = new Map<Thing, Relocation>();

  constructor(rows: Row[], { origin, columns }: Listing, job: Job) {
    const has = (target: string): boolean => columns.some((column) => column.target === target);
    this.#job = job;
    this.#origin = origin;
    this.isAnchored = origin === "own" || origin === "sortly" || (origin === "homebox" && has("url"));
    this.#isExact = origin === "own" && has("parentRef");
    const { snapshot } = job;
    this.#thingsWithRef = finder(snapshot.all, (thing) => codeOfThing(thing, REF_KEY));
    const slashed = [
      ...snapshot.all
        .filter(({ id, name, isPlace }) => name.includes("/") && (isPlace || snapshot.children(id).length > 0))
        .map(({ name }) => name),
      ...rows.filter((row) => row.isPlace !== false && nameOf(row).includes("/")).map(nameOf),
    ];
    this.#slashed = new Map(this.#isExact ? [] : slashed.map((name) => [pathKey(name), name]));
    // A "Shed" in the "Shed" does not hold itself.
    const mayHold = (row: Row): boolean =>
      row.isPlace || (!this.#isExact && !this.pathOf(row).some((name) => nameKey(name) === nameKey(nameOf(row))));
    const named = new Set([...new Set(rows.map((row) => this.pathOf(row)))].flat().map(nameKey));
    const holders = rows.filter((row) => named.has(nameKey(nameOf(row))) && mayHold(row));
    this.#rowsAt = groupBy(holders, (row) => keyOf([...this.pathOf(row), nameOf(row)]));
    this.#rowsNamed = groupBy(this.isAnchored ? [] : holders, (row) => nameKey(nameOf(row)));
    for (const row of rows)
      for (const id of [row.ref, row.uuid, row.values.assetId]) if (id) this.#rowsById.set(String(id), row);
  }

  /** Nothing, if the row does not say. */
  placementOf(row: Row): Placement | undefined {
    const { matches, remarks } = this.#job;
    const path = this.pathOf(row);
    const thing = matches.things.get(row);
    const holder = row.parentRef && this.#byId(row.parentRef, true);
    if (holder) {
      if (this.#isExact && typeof holder === "object" && !holder.isPlace && this.pathOf(holder) !== path)
        remarks.add(
          "Stays in its container, whatever its location says. To take it out, clear its parent import ref",
          row,
        );
      return { start: holder, names: [] };
    }
    if (thing && path.length === 0) return undefined;
    if (thing && this.#isAt(thing, path) && this.#pathLasts(thing)) return undefined;
    if (row.parentRef) remarks.add("Its container is not in the file or in Homebox, so it goes by its location", row);
    if (path.length === 0) return this.isAnchored || row.isPlace ? { start: "", names: [] } : undefined;
    if (!this.#placements.has(path)) this.#placements.set(path, this.#placementAt(path, row));
    return this.#placements.get(path);
  }

  /** Goes down through what exists, and gives the names that are left. */
  walk(start: string, names: string[]): { id: string; missing: string[] } {
    let id = start;
    for (const [at, name] of names.entries()) {
      const found = this.childrenNamed(id, name);
      const places = found.filter((thing) => thing.isPlace);
      const next = places.length > 0 || this.#isExact ? this.#theOne(name, places) : this.#container(found);
      if (!next) return { id, missing: names.slice(at) };
      id = next.id;
    }
    return { id, missing: [] };
  }

  childrenNamed(id: string, name: string): Thing[] {
    return this.#children(id).get(nameKey(name)) ?? [];
  }

  /** The same array for the same cells. */
  pathOf(row: Row): string[] {
    const cells = row.location.join("\0");
    const path = this.#paths.get(cells) ?? this.#split(row.location);
    this.#paths.set(cells, path);
    // Sortly lists a folder as inside itself.
    return this.#origin === "sortly" && row.isPlace && path.at(-1) === nameOf(row) ? path.slice(0, -1) : path;
  }

  #split(cells: string[]): string[] {
    if (this.#origin === "sortly") return cells;
    const split = this.isAnchored ? splitPath : splitTypedPath;
    const names: string[] = [];
    for (const cell of cells) {
      const parts = uuidIn(cell) ? [cell] : split(cell).slice(0, MAX_DEPTH + 1);
      // A "Location" beside a "Room" may repeat the room.
      const repeats = names.length > 0 && keyOf(parts.slice(0, 1)) === keyOf(names.slice(-1));
      names.push(...this.#rejoined(repeats ? parts.slice(1) : parts));
    }
    return names;
  }

  /** Puts the names that are known to hold a slash together again, the longest first. */
  #rejoined(parts: string[]): string[] {
    if (this.#slashed.size === 0 || parts.length < 2) return parts;
    for (let end = parts.length; end > 1; end--) {
      const name = this.#slashed.get(pathKey(parts.slice(0, end).join("/")));
      if (name) return [name, ...this.#rejoined(parts.slice(end))];
    }
    return [...parts.slice(0, 1), ...this.#rejoined(parts.slice(1))];
  }

  /** Homebox's export names the place around a containing item, and that is no reason to take the thing out. */
  #isAt(thing: Thing, path: string[]): boolean {
    const above = this.#job.snapshot.ancestors(thing).reverse();
    const wanted = pathKey(path.join("/"));
    const fits = (chain: Thing[]): boolean => {
      const key = pathKey(chain.map(({ name }) => name).join("/"));
      return this.isAnchored ? key === wanted : key.endsWith(wanted);
    };
    const nearestPlace = above.findLastIndex(({ isPlace }) => isPlace);
    return (
      above.some((_, at) => at >= nearestPlace && fits(above.slice(0, at + 1))) ||
      fits(above.filter(({ isPlace }) => isPlace))
    );
  }

  /** A thing that followed its container now would be pulled back to the old path by importing the file again. */
  #pathLasts(thing: Thing): boolean {
    const { snapshot, matches } = this.#job;
    const changing = snapshot.ancestors(thing).filter((other) => this.#relocationOf(other));
    if (!this.isAnchored) return changing.length === 0;
    const above = changing.find((other) => other.isPlace || this.#relocationOf(other) === "moved");
    if (!above) return true;
    throw new Failure(
      `it is in ${quote(above.name)}, which ${rowName(matches.taken.get(above) as Row)} moves or renames. Write its new location too, or leave that blank.`,
    );
  }

  /** What its own row does to the path of an existing thing. */
  #relocationOf(thing: Thing): Relocation {
    const row = this.#job.matches.taken.get(thing);
    if (row && !this.#relocations.has(thing)) {
      const isMoved = this.pathOf(row).length > 0 && !this.#isAt(thing, this.pathOf(row));
      const isRenamed = nameKey(nameOf(row) || thing.name) !== nameKey(thing.name);
      this.#relocations.set(thing, isMoved ? "moved" : isRenamed ? "renamed" : undefined);
    }
    return this.#relocations.get(thing);
  }

  /** The item that a location names, if it can only be one, and will still go by that path. */
  #container(namesakes: Thing[]): Thing | undefined {
    return onlyOne(namesakes.filter((thing) => isOwned(thing) && !this.#relocationOf(thing)));
  }

  #byId(text: string, orRef = false): Row | string | undefined {
    const { snapshot } = this.#job;
    const id = uuidIn(text) ?? (orRef ? text : assetIdIn(text));
    if (!id) return undefined;
    const found = this.#rowsById.get(id) ?? (snapshot.things.get(id) ?? onlyOne(snapshot.withAssetId(id)))?.id;
    return found ?? (orRef ? onlyOne(this.#thingsWithRef(nameKey(text)))?.id : undefined);
  }

  #placementAt(path: string[], asker: Row): Placement {
    if (path.length > MAX_DEPTH) throw new Failure(`its location is over ${MAX_DEPTH} places deep.`);
    const { names, remarks } = this.#job;
    const [head = "", ...rest] = path;
    const byId = this.isAnchored ? undefined : this.#byId(head);
    if (byId) return { start: byId, names: rest };
    const placementIn = (rows: Row[] | undefined, depth: number): Placement | undefined => {
      const places = rows?.filter(({ isPlace }) => isPlace) ?? [];
      if (places.length > 1) remarks.add("Several places in the file have its location, and the first is used", asker);
      const start = places[0] ?? (rows && !this.#isPlace(path.slice(0, depth)) ? onlyOne(rows) : undefined);
      return start && { start, names: path.slice(depth) };
    };
    for (let depth = path.length; depth > 0; depth--) {
      const placement = placementIn(this.#rowsAt.get(keyOf(path.slice(0, depth))), depth);
      if (placement) return placement;
    }
    const fromTop = { start: "", names: path };
    if (this.isAnchored || this.#isPlace([head])) return fromTop;
    const inFile = placementIn(this.#rowsNamed.get(nameKey(head)), 1);
    if (inFile) return inFile;
    const named = names.get(nameKey(head)) ?? [];
    const places = named.filter(({ isPlace }) => isPlace);
    const leadOn = places.filter(({ id }) => this.childrenNamed(id, rest[0] ?? "").length > 0);
    const start = this.#theOne(head, leadOn.length > 0 ? leadOn : places) ?? this.#container(named);
    return start ? { start: start.id, names: rest } : fromTop;
  }

  #isPlace(path: string[]): boolean {
    const { id, missing } = this.walk("", path);
    return missing.length === 0 && this.#job.snapshot.things.get(id)?.isPlace === true;
  }

  #theOne(name: string, places: Thing[]): Thing | undefined {
    if (places.length < 2) return places[0];
    const { snapshot } = this.#job;
    const choices = some(
      places.map((place) => `${snapshot.ref(place)} ${snapshot.fullPath(place)}`),
      5,
    );
    throw new Failure(`the place ${quote(name)} is ambiguous. Give the whole path or the id of one: ${choices}.`);
  }
}

function keyOf(names: string[]): string {
  return names.map(nameKey).join("\0");
}

function onlyOne<Value>(values: readonly Value[]): Value | undefined {
  return values.length === 1 ? values[0] : undefined;
}
