import { groupBy } from "../../base/groups.ts";
import { quote, squash } from "../../base/text.ts";
import { nearMisses } from "../../changes/plan/near-miss.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import type { Device } from "../integration.ts";

/** What a service's room is in Homebox. */
export interface Room {
  name: string;
  /** Every place that it may be. None, and no ambiguity, means that it is new. */
  places: Thing[];
  /** Why nothing can be put there. */
  ambiguity?: string;
}

export class Rooms {
  readonly #snapshot: Snapshot;
  readonly #places: Map<string, Thing[]>;
  readonly #known = new Map<string, Room>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    this.#places = groupBy(
      snapshot.all.filter((thing) => thing.isPlace && !thing.archived),
      ({ name }) => squash(name),
    );
  }

  /** The same object for the same room. */
  of({ room: names = [], floor = "" }: Device): Room | undefined {
    const [name] = names;
    if (!name) return undefined;
    const key = `${floor}\n${name}`;
    if (!this.#known.has(key)) this.#known.set(key, this.#find(name, names, floor));
    return this.#known.get(key);
  }

  #find(name: string, names: string[], floor: string): Room {
    const named = names.map((each) => this.#places.get(squash(each))).find(Boolean) ?? [];
    const onFloor = named.filter(
      (place) => floor && this.#snapshot.ancestors(place).some((above) => squash(above.name) === squash(floor)),
    );
    const places = onFloor.length > 0 ? onFloor : named;
    if (places.length > 1) return { name, places, ambiguity: `${places.length} places are called ${quote(name)}` };
    if (places.length === 1) return { name, places };
    const [near] = nearMisses(
      name,
      [...this.#places.values()].flat().map((place) => place.name),
      true,
    );
    return { name, places, ambiguity: near && `no place is called ${quote(name)}, but one is ${quote(near)}` };
  }
}
