import type { Task } from "../../base/task.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import { loadFonts } from "../../pdf/faces.ts";
import { printedMoney } from "../../pdf/look.ts";
import { type Front, type Printed, paperFor, print, textsOf } from "../pages/print.ts";
import { byRoom, roomOf } from "../rooms.ts";
import type { Photos } from "./photos.ts";
import { roomBlocks, totalRow } from "./schedule.ts";
import { summaryBlocks } from "./summary.ts";

/** The inventory for an insurer: a summary, and then room by room. */
export async function insurersReport(
  items: Thing[],
  front: Front,
  snapshot: Snapshot,
  photos: Photos,
  task: Task,
): Promise<Printed> {
  const printed = (item: Thing): string[] => [
    item.name,
    snapshot.path(item),
    item.description,
    item.manufacturer,
    item.modelNumber,
    item.serialNumber,
    item.purchaseFrom,
  ];
  await loadFonts([...textsOf(front), ...items.flatMap(printed)]);
  const { currency } = front;
  const { width } = paperFor(currency);
  const rooms = byRoom(items, snapshot);
  const whole = roomOf("Total", items);
  const schedule = rooms.flatMap((room) => roomBlocks(room, snapshot, photos, width));
  Object.assign(schedule[0] ?? {}, { opensPage: true });
  Object.assign(schedule.at(-1) ?? {}, { staysWithNext: true });
  const total = totalRow("Total worth", `${printedMoney(whole.worth.total, currency)} ${currency}`, width, 12);
  return print([...summaryBlocks(front, whole, rooms, snapshot, width), ...schedule, total], front, task);
}
