import type { Stored, Values } from "../../homebox/records.ts";
import type { Slots } from "../slots.ts";
import type { AddStep, ChangeStep, Step } from "../steps.ts";

/** What the journal holds before a request: enough to learn later whether it took effect, and to undo it. */
export type Intent = {
  label: string;
  undoes?: string;
  /** Absent in journals of 0.1.0. */
  sentAt?: number;
  /** After a timeout: until this time, the request may still be carried out. */
  mayLandUntil?: number;
} & (
  | { kind: "create"; id: string; name: string; marker: string; madeId?: string }
  | ({ kind: "edit"; id: string; before: Slots; after: Slots; stamp: string; switchesFlagOff?: true } & TippedOut)
  | { kind: "delete"; id: string; undo: Step[] }
  | { kind: "add"; step: AddStep; known: Stored[] }
  | { kind: "change"; step: ChangeStep; before: Values; known: Stored[] }
  | { kind: "drop"; step: Pick<ChangeStep, "record" | "id" | "owner">; name: string; undo: Step[] }
  | { kind: "request"; reachesEverything?: boolean }
);

/** Only in journals of version 0.1.0: where each thing in a box belongs, and where Homebox may have tipped it. */
interface TippedOut {
  homes?: { id: string; parentId: string; spillsTo: string }[];
  wasRejected?: boolean;
}
