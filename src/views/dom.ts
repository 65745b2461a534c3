/** A string becomes a text node, so nobody's text can become markup. `false` and `undefined` are left out. */
export type Child = Node | string | false | undefined;

type Properties<Element> = Partial<Omit<Element, "innerHTML" | "outerHTML">>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

/** Replaces what is in `parent`. */
export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(label: string, onclick: () => void, properties: Properties<HTMLButtonElement> = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

export function problem(message: string): HTMLElement {
  return element("p", { className: "problem", role: "alert" }, message);
}
