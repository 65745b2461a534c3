import { Failure } from "../../base/failure.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { ItemInput } from "../../changes/plan/input.ts";
import { Planner } from "../../changes/planner.ts";
import { CONVENTION_FIELDS } from "../../inventory/conventions.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import type { Ambiguity, Comparison } from "./compare.ts";
import { HOME_ASSISTANT_FIELD, trustedMacs } from "./match.ts";
import type { ObservedDevice } from "./merge.ts";
import type { Room } from "./rooms.ts";

/** Fits Homebox's 255 bytes in any script. */
const MAX_TEXT_CHARACTERS = 80;
const MAX_MACS = 16;

export type Action = "add" | "move" | "fill";

/** A reply shows few of its rows, so each is written only when asked for. */
export type Row = () => string;

export function deviceName(device: ObservedDevice): string {
  const { name, maker, models, chipMaker } = device;
  const fallback = models?.[0]
    ? `${maker ?? ""} ${models[0]}`
    : `${chipMaker ?? "Network"} device ${trustedMacs(device)[0] ?? ""}`;
  return clip(oneLine(name.trim() || fallback.trim()), MAX_TEXT_CHARACTERS);
}

function deviceText(device: ObservedDevice): string {
  const { maker, models, serial, sources } = device;
  const product = [maker, models?.[0]].filter(Boolean).join(" ");
  const facts = [
    product,
    serial && `serial ${serial}`,
    ...trustedMacs(device).slice(0, 2),
    `from ${sources.join(" and ")}`,
  ];
  return oneLine(`${deviceName(device)} (${clip(facts.filter(Boolean).join(", "), 200)})`);
}

/** With what lets the next run know it again. */
function itemFor(device: ObservedDevice): ItemInput {
  const macs = trustedMacs(device).slice(0, MAX_MACS).join(", ");
  const id = macs || device.serial ? undefined : device.homeAssistantIds?.[0];
  return {
    name: deviceName(device),
    serialNumber: device.serial,
    manufacturer: clip(device.maker ?? "", MAX_TEXT_CHARACTERS),
    modelNumber: clip(device.models?.[0] ?? "", MAX_TEXT_CHARACTERS),
    fields: [
      { name: CONVENTION_FIELDS.macAddress, value: macs },
      { name: HOME_ASSISTANT_FIELD, value: id },
    ],
  };
}

/** Turns a comparison into one change, and the rows that describe it. */
export class Proposal {
  readonly planner: Planner;
  readonly rows: Record<Action | "ambiguity", Row[]> = { add: [], move: [], fill: [], ambiguity: [] };
  /** Items that need an edit, but are past the limit for one change. */
  readonly postponed: number;
  readonly #snapshot: Snapshot;

  constructor({ missing, misplaced, blankSerials, ambiguities }: Comparison, snapshot: Snapshot, maxEdits: number) {
    this.#snapshot = snapshot;
    // Rooms were checked for near misses already.
    this.planner = new Planner(snapshot, { nearMisses: "note" });
    for (const ambiguity of ambiguities) this.#leave(ambiguity);

    const moves = new Map(misplaced.map((move) => [move.item, move]));
    const fills = new Map(blankSerials.map((fill) => [fill.item, fill]));
    const items = [...new Set([...moves.keys(), ...fills.keys()])];
    this.postponed = Math.max(0, items.length - maxEdits);
    for (const item of items.slice(0, maxEdits)) {
      const move = moves.get(item);
      const fill = fills.get(item);
      this.#attempt((move ?? fill)?.device as ObservedDevice, [item], () => {
        this.planner.edit(item, { set: { serialNumber: fill?.serial, slots: this.#slotsIn(move?.room) } });
        if (move) this.rows.move.push(() => `${snapshot.label(item)} → ${this.#roomText(move.room)}`);
        if (fill) this.rows.fill.push(() => `${snapshot.label(item)} | serial ${oneLine(fill.serial)}`);
      });
    }
    for (const { device, room } of missing) {
      this.#attempt(device, [], () => {
        this.planner.add({ ...itemFor(device), slots: this.#slotsIn(room) });
        this.rows.add.push(() => `${deviceText(device)} | ${this.#roomText(room)}`);
      });
    }
  }

  #slotsIn(room: Room | undefined): ItemInput["slots"] {
    if (!room || room.ambiguity) return undefined;
    return { parentId: room.places[0]?.id ?? this.planner.targets.placeAt([room.name]) };
  }

  #roomText(room: Room | undefined): string {
    if (!room || room.ambiguity) return room ? `no place: ${room.ambiguity}` : "no place";
    return oneLine(room.places[0] ? this.#snapshot.fullPath(room.places[0]) : `${room.name} (a new place)`);
  }

  /** One device that Homebox would refuse must not hold up the rest. */
  #attempt(device: ObservedDevice, candidates: Thing[], plan: () => void): void {
    try {
      plan();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#leave({ device, candidates, ambiguity: error.message });
    }
  }

  #leave({ device, candidates, ambiguity }: Ambiguity): void {
    const items = (): string =>
      candidates
        .slice(0, 3)
        .map((item) => this.#snapshot.label(item))
        .join("; ");
    this.rows.ambiguity.push(() => `${deviceText(device)}: ${ambiguity}${candidates.length > 0 ? `: ${items()}` : ""}`);
  }
}
