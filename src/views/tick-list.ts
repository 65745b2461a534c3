// The things that a place should hold, to tick off and count.
import { fold } from "../base/text.ts";
import type { StockRow } from "./data.ts";
import { button, element, fill } from "./dom.ts";

/** The list is turned by the page, since a scrolling one would trap the chat's own scrolling. */
const ROWS_A_PAGE = 6;

export interface Sighting {
  id: string;
  /** Only where the owner typed a count. */
  quantity?: number;
}

export class TickList {
  readonly element: HTMLElement;
  readonly #rows = new Map<string, StockRow>();
  readonly #ticked = new Map<string, Sighting>();
  readonly #onChange: () => void;
  readonly #filter = element("input", { type: "search", placeholder: "Find, or name something else" });
  readonly #list = element("ul", { className: "ticks" });
  readonly #position = element("p", { className: "grow muted", ariaLive: "polite" });
  readonly #back = button("‹", () => this.#turnTo(this.#page - 1), { ariaLabel: "Previous page" });
  readonly #on = button("›", () => this.#turnTo(this.#page + 1), { ariaLabel: "Next page" });
  readonly #pager = element("div", { className: "bar" }, this.#position, this.#back, this.#on);
  #page = 0;

  constructor(rows: StockRow[], onChange: () => void) {
    for (const row of rows) this.#rows.set(row.id, row);
    this.#onChange = onChange;
    this.#filter.ariaLabel = this.#filter.placeholder;
    this.#filter.oninput = () => this.#turnTo(0);
    this.element = element("section", { className: "stack" }, this.#filter, this.#list, this.#pager);
    this.#turnTo(0);
  }

  get seen(): Sighting[] {
    return [...this.#ticked.values()];
  }

  get size(): number {
    return this.#rows.size;
  }

  /** Ticks these things. Those that were not on the list go to its top. */
  tick(rows: StockRow[]): void {
    const added = rows.filter(({ id }) => !this.#rows.has(id));
    const all = [...added, ...this.#rows.values()];
    this.#rows.clear();
    for (const row of all) this.#rows.set(row.id, row);
    for (const { id } of rows) if (!this.#ticked.has(id)) this.#ticked.set(id, { id });
    this.#turnTo(added.length > 0 ? 0 : this.#page);
    this.#onChange();
  }

  #turnTo(page: number): void {
    const typed = this.#filter.value.trim();
    const words = fold(typed).split(/\s+/);
    const matches = [...this.#rows.values()].filter(({ name, note }) => {
      const text = fold(`${name} ${note}`);
      return words.every((word) => text.includes(word));
    });
    // Round and round, because a disabled button would drop the keyboard's focus.
    const pages = Math.max(1, Math.ceil(matches.length / ROWS_A_PAGE));
    this.#page = (page + pages) % pages;
    const shown = matches.slice(this.#page * ROWS_A_PAGE, (this.#page + 1) * ROWS_A_PAGE);
    fill(this.#list, ...shown.map((row) => this.#rowElement(row)), typed !== "" && this.#offer(typed));
    this.#position.textContent = `Page ${this.#page + 1} of ${pages}`;
    this.#pager.hidden = pages === 1;
  }

  /** A name is a reference like any other, which the review looks up. */
  #offer(name: string): HTMLElement {
    const add = (): void => {
      this.#filter.value = "";
      this.tick([{ id: name, name, note: "named by you" }]);
      this.#filter.focus();
    };
    return element("li", { className: "offer" }, button(`Not listed? Add “${name}” as seen`, add));
  }

  #rowElement({ id, name, note, quantity }: StockRow): HTMLElement {
    const box = element("input", { type: "checkbox", checked: this.#ticked.has(id) });
    const count = element("input", {
      type: "number",
      min: "0",
      step: "any",
      ariaLabel: `Count of ${name}`,
      value: String(this.#ticked.get(id)?.quantity ?? quantity ?? ""),
      hidden: quantity === undefined,
    });
    box.onchange = () => {
      if (box.checked) this.#ticked.set(id, { id });
      else this.#ticked.delete(id);
      count.value = String(quantity ?? "");
      this.#onChange();
    };
    count.oninput = () => {
      box.checked = true;
      this.#ticked.set(id, { id, quantity: count.valueAsNumber >= 0 ? count.valueAsNumber : undefined });
      this.#onChange();
    };
    // What is no count gives way to the recorded quantity, so that the row shows what will be sent.
    count.onblur = () => {
      count.value = String(this.#ticked.get(id)?.quantity ?? quantity ?? "");
    };
    const label = element("label", { className: "bar grow" }, box, nameAndNote(name, note));
    return element("li", { className: "bar" }, label, count);
  }
}

export function nameAndNote(name: string, note: string): HTMLElement {
  return element("span", { className: "named" }, name, note !== "" && element("small", { className: "muted" }, note));
}
