// What a stocktake found, and the buttons that apply it and take it back.
import { messageOf } from "../base/failure.ts";
import type { Review } from "./data.ts";
import { button, element, fill, problem } from "./dom.ts";
import { type Host, textOf } from "./host.ts";
import { nameAndNote } from "./tick-list.ts";
import { undoChange } from "./tool-transport.ts";

interface Actions {
  back(): void;
  /** Starts another go, from what Homebox now holds. */
  goOn(): void;
  tellModel(outcome: string): void;
}

export function reviewPanel(host: Host, review: Review, actions: Actions): HTMLElement {
  const { token, canWrite } = review;
  const status = element("div", { role: "status", tabIndex: -1 });
  const buttons = element("div", { className: "bar" });
  const back = button("‹ Back", actions.back, { ariaLabel: "Back" });
  const goOn = button("Check more", actions.goOn);

  /** `work` gives a sentence for the owner, and the buttons that come next. */
  async function attempt(work: () => Promise<[string, ...HTMLElement[]]>): Promise<void> {
    buttons.hidden = true;
    fill(status, "Working…");
    status.focus();
    try {
      const [sentence, ...next] = await work();
      fill(status, sentence);
      fill(buttons, ...next);
    } catch (error) {
      fill(status, problem(messageOf(error)));
      actions.tellModel(`The last step failed: ${messageOf(error)}`);
    }
    buttons.hidden = false;
  }

  async function apply(): Promise<[string, ...HTMLElement[]]> {
    const reply = textOf(await host.call("inventory_stocktake", { confirm: token }));
    actions.tellModel(`The owner applied it.\n${reply}`);
    const change = /^Change (\w+); undo/m.exec(reply)?.[1];
    if (!change) return ["Nothing needed changing.", goOn];
    return ["Saved in Homebox.", goOn, button("Undo", () => attempt(() => undo(change)))];
  }

  async function undo(change: string): Promise<[string, ...HTMLElement[]]> {
    await undoChange(host, change);
    actions.tellModel("The owner applied it, and then undid that.");
    return ["Undone.", back];
  }

  if (token) fill(status, "Apply corrects places and counts, and marks what you saw. Missing things are kept.");
  else fill(status, canWrite ? "There is nothing to save." : "This connection is read-only, so nothing can be saved.");
  fill(buttons, back, token && button("Apply", () => attempt(apply), { className: "primary" }));
  const notes = review.notes.map((note) => element("p", {}, note));
  const sections = element("div", {}, ...review.sections.map(sectionElement));
  return element("section", { className: "stack", tabIndex: -1 }, sections, ...notes, status, buttons);
}

/** A long list starts folded, so that the buttons stay near. */
const MAX_UNFOLDED_ROWS = 5;

function sectionElement({ heading, count, needsAttention, rows }: Review["sections"][number]): HTMLElement {
  const items = rows.map(({ name, note }) => element("li", {}, nameAndNote(name, note)));
  if (count > rows.length) items.push(element("li", { className: "muted" }, `and ${count - rows.length} more`));
  return element(
    "details",
    { open: needsAttention && count <= MAX_UNFOLDED_ROWS },
    element("summary", {}, element("b", {}, `${heading} (${count})`)),
    element("ul", { className: "findings" }, ...items),
  );
}
