import { join } from "node:path";
import type { EntityOut } from "../../../generated/types.ts";
import { Failure } from "../../base/failure.ts";
import { oneLine } from "../../base/text.ts";
import { unlessMissing } from "../../homebox/errors.ts";
import type { Homebox } from "../../homebox/homebox.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import type { Mirror } from "../../inventory/mirror.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import { type Namer, namerFor } from "../describe.ts";
import type { Journal } from "../journal/journal.ts";
import type { KeptFiles } from "../journal/kept-files.ts";
import { isPlaceholderId, type Plan, slotsSetBy } from "../steps.ts";
import { AssetIds } from "./asset-ids.ts";

export interface Services {
  homebox: Homebox;
  inventory: Inventory;
  journal: Journal;
  files: KeptFiles;
}

/** The state that steps share while the write lock is held, which is for about a second at a time. */
export class Batch {
  readonly homebox: Homebox;
  readonly mirror: Mirror;
  readonly files: KeptFiles;
  /** As it was when the batch began. */
  readonly snapshot: Snapshot;
  readonly nameOf: Namer;
  readonly #journal: Journal;
  readonly #realIds: Map<string, string>;
  readonly #chains = new Map<string, Promise<string[]>>();
  readonly #plan: Plan | undefined;
  #refreshed: Promise<void> | undefined;
  #assetIds: AssetIds | undefined;

  /** `realIds` holds the real id of each placeholder, and lasts for the whole change. */
  constructor({ homebox, inventory, journal, files }: Services, realIds = new Map<string, string>(), plan?: Plan) {
    this.#plan = plan;
    this.homebox = homebox;
    this.mirror = inventory.mirror;
    this.files = files;
    this.snapshot = inventory.snapshot;
    this.nameOf = namerFor(this.mirror.contents, inventory.currency);
    this.#journal = journal;
    this.#realIds = realIds;
    journal.loadAliases();
  }

  /** The id that a stand-in, or a thing since deleted and brought back, has now. */
  readonly idOf = (id: string): string => {
    const real = this.#realIds.get(id) ?? id;
    if (isPlaceholderId(real)) throw new Failure("It needs a place, tag or item that could not be made.");
    return this.#journal.currentId(real);
  };

  made(plannedId: string, realId: string): void {
    if (isPlaceholderId(plannedId)) this.#realIds.set(plannedId, realId);
    else if (this.idOf(plannedId) !== realId) this.#journal.alias(this.idOf(plannedId), realId);
  }

  get assetIds(): AssetIds {
    if (this.#assetIds) return this.#assetIds;
    const { all, shown } = this.snapshot;
    const planned = (this.#plan?.steps ?? []).map((step) => slotsSetBy(step)?.assetId);
    const taken = [...all.map(({ assetId }) => assetId), ...shown.assetIds(), ...planned.filter(Boolean).map(String)];
    this.#assetIds = new AssetIds(join(this.#journal.folder, "asset-ids.jsonl"), taken);
    return this.#assetIds;
  }

  /** Brings the mirror up to date, once, for steps that must know what else exists. */
  async refresh(): Promise<void> {
    this.#refreshed ??= this.mirror.refresh("entity", "tag").then(() => {
      if (this.mirror.problem) throw this.mirror.problem;
    });
    await this.#refreshed;
  }

  findThing(test: (thing: Thing) => boolean): Thing | undefined {
    for (const thing of this.mirror.contents.things.values()) if (test(thing)) return thing;
    return undefined;
  }

  read(id: string): Promise<EntityOut | undefined> {
    return unlessMissing(this.homebox.api.getEntitiesById({ id }));
  }

  /** Sends a write that returns the entity, and shows it in the mirror at once. */
  async write(send: () => Promise<EntityOut>): Promise<EntityOut> {
    const record = await this.mirror.ownWrite(send);
    this.mirror.contents.takeWritten(record.id, record);
    return record;
  }

  labelOf(thing: Pick<Thing, "id" | "assetId" | "name">): string {
    return oneLine(`${this.snapshot.ref(thing)} ${thing.name}`);
  }

  /** A thing's id and those above it, read live. */
  chainFrom(id: string): Promise<string[]> {
    const walk = async (): Promise<string[]> => {
      const chain: string[] = [];
      let next: string | undefined = id;
      while (next && !chain.includes(next)) {
        chain.push(next);
        next = (await this.read(next))?.parent?.id;
      }
      return chain;
    };
    if (!this.#chains.has(id)) this.#chains.set(id, walk());
    return this.#chains.get(id) as Promise<string[]>;
  }

  /** Forgets the chains that a move has changed. */
  async moved(id: string): Promise<void> {
    for (const [start, chain] of this.#chains)
      if ((await chain.catch(() => [id])).includes(id)) this.#chains.delete(start);
  }
}
