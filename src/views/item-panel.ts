// One thing's photos and facts.
import { messageOf } from "../base/failure.ts";
import type { Item } from "./data.ts";
import { button, element, fill, problem } from "./dom.ts";
import { type Host, pictureOf } from "./host.ts";

export function itemPanel(host: Host, item: Item): HTMLElement {
  const facts = item.facts.flatMap(([label, value]) => [
    element("dt", { className: "muted" }, label),
    element("dd", {}, value),
  ]);
  const about = element(
    "div",
    { className: "stack" },
    element("div", {}, element("h1", {}, item.name), element("p", { className: "muted" }, item.place)),
    element("dl", {}, ...facts),
    element("div", {}, host.linkButton("Open in Homebox", item.link)),
  );
  return element("article", { className: "item" }, item.pictures.length > 0 && slides(host, item), about);
}

function slides(host: Host, { id, pictures }: Item): HTMLElement {
  const frame = element("div", { className: "frame" });
  const caption = element("p", { className: "grow muted", ariaLive: "polite" });
  let current = 0;

  async function show(wanted: number): Promise<void> {
    const index = (wanted + pictures.length) % pictures.length;
    const picture = pictures[index];
    if (!picture) return;
    current = index;
    caption.textContent = `${index + 1} of ${pictures.length}: ${picture.title}`;
    const content = await host.call("view_picture", { id, file: picture.id }).then(
      (result) => element("img", { src: pictureOf(result), alt: picture.title }),
      (error: unknown) => problem(messageOf(error)),
    );
    if (current === index) fill(frame, content);
  }

  void show(0);
  const controls = element(
    "div",
    { className: "bar" },
    caption,
    button("‹", () => show(current - 1), { ariaLabel: "Previous photo" }),
    button("›", () => show(current + 1), { ariaLabel: "Next photo" }),
  );
  return element("div", { className: "stack" }, frame, pictures.length > 1 && controls);
}
