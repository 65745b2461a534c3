import { Failure } from "../../src/base/failure.ts";
import { fold, quote } from "../../src/base/text.ts";
import { replacementIn } from "../../src/changes/plan/input.ts";
import { type Replacement, slotsOf, textsIn } from "../../src/changes/slots.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { completeSnapshot } from "../shared/selection.ts";

const MAX_SPELLINGS_SHOWN = 3;

/** The `replace` of items_edit, checked. Some models send it with nothing in it. */
export async function replacementOf(
  { key, from, to = "" }: { key?: string; from?: string; to?: string },
  context: Context,
): Promise<Replacement | undefined> {
  if (!key && !from && !to) return undefined;
  if (!key || !from) throw new Failure("replace needs key and from. Without to, the text is taken out.");
  return replacementIn(key, from, to, await completeSnapshot(context));
}

/** The things that hold the text. Case counts, or "Box" would hit "Xbox", so other spellings get a note. */
export function holding(things: Thing[], { slot, from, to }: Replacement, notes: string[]): Thing[] {
  const textsOf = (thing: Thing): string[] => textsIn(slotsOf(thing), slot);
  const exact = new Set(things.filter((thing) => textsOf(thing).some((text) => text.includes(from))));
  const others = things
    .flatMap((thing) => (exact.has(thing) ? [] : textsOf(thing)))
    .filter((text) => fold(text).includes(fold(from)) && !(to && text.includes(to)));
  const examples = [...new Set(others)].slice(0, MAX_SPELLINGS_SHOWN).map(quote).join(", ");
  const note = others.length > 0 ? [`Left alone, as case or accents differ (${others.length}): ${examples}.`] : [];
  if (exact.size === 0) throw new Failure([`None has ${quote(from)} there, so nothing was changed.`, ...note]);
  notes.push(...note);
  return [...exact];
}
