// Photo cards. Pages of cards, and each card's picture, are fetched as they scroll into view.
import pLimit from "p-limit";
import { messageOf } from "../base/failure.ts";
import type { Card, Cards } from "./data.ts";
import { button, element, fill, problem } from "./dom.ts";
import { type Host, pictureOf } from "./host.ts";

const MAX_PICTURES_AT_ONCE = 6;
/** How far ahead of the scrolling to fetch. */
const LOOK_AHEAD = "300px";

type Open = (card: Card, opener: HTMLElement) => void;

export async function cardGrid(
  host: Host,
  where: unknown,
  open: Open,
): Promise<{ element: HTMLElement; list: HTMLElement }> {
  const first = await host.json<Cards>("view_cards", { gallery: true, where });
  const list = element("ul", { className: "cards" });
  const failure = element("div", { className: "bar", hidden: true });
  const watch = pictureLoader(host, list);
  // An edit between two pages can move a thing from one to the other.
  const shown = new Set<string>();

  function append({ cards, next }: Cards): void {
    for (const card of cards.filter(({ id }) => !shown.has(id))) {
      shown.add(card.id);
      list.append(cardElement(card, watch, open));
    }
    if (next === undefined || !list.lastElementChild) return;
    const end = new IntersectionObserver(
      (entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        end.disconnect();
        void loadPage(next);
      },
      { root: list, rootMargin: LOOK_AHEAD },
    );
    end.observe(list.lastElementChild);
  }

  async function loadPage(offset: number): Promise<void> {
    failure.hidden = true;
    try {
      append(await host.json<Cards>("view_cards", { gallery: true, where, offset }));
    } catch (error) {
      const retry = button("Retry", () => loadPage(offset));
      fill(failure, problem(messageOf(error)), retry);
      failure.hidden = false;
    }
  }

  append(first);
  const header = element(
    "header",
    { className: "bar" },
    element("h1", { className: "grow" }, first.summary),
    ...scrollButtons(list),
    expandButton(host),
  );
  const caveats = element("p", { className: "muted" }, first.caveats.join(" "));
  return { element: element("section", { className: "stack gallery" }, header, caveats, list, failure), list };
}

function cardElement(card: Card, watch: (frame: HTMLElement) => void, open: Open): HTMLElement {
  const frame = element("span", { className: "frame" });
  frame.dataset.id = card.id;
  watch(frame);
  const opener = element(
    "button",
    { title: [card.name, card.place].join("\n"), onclick: () => open(card, opener) },
    frame,
    element("b", {}, card.name),
    element("span", { className: "muted" }, card.place),
    element("span", {}, card.worth),
  );
  return element("li", {}, opener);
}

/** Gives a function that has a frame filled with its thing's picture when it comes into view. */
function pictureLoader(host: Host, list: HTMLElement): (frame: HTMLElement) => void {
  const inView = new Set<HTMLElement>();
  const fewAtATime = pLimit(MAX_PICTURES_AT_ONCE);

  async function load(frame: HTMLElement): Promise<void> {
    // A fast scroll passes many cards before their turn comes.
    if (!inView.has(frame) || frame.querySelector("img")) return;
    const src = await host.call("view_picture", { id: frame.dataset.id }).then(pictureOf, () => undefined);
    fill(frame, src ? element("img", { src, alt: "" }) : "No picture");
  }

  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const frame = target as HTMLElement;
        if (isIntersecting) {
          inView.add(frame);
          void fewAtATime(load, frame);
        } else {
          inView.delete(frame);
        }
      }
    },
    { root: list, rootMargin: LOOK_AHEAD },
  );
  return (frame) => observer.observe(frame);
}

/** In the chat the cards scroll sideways, so that they never trap its own scrolling. A mouse needs buttons for that. */
function scrollButtons(list: HTMLElement): HTMLElement[] {
  const scroll = (pages: number) => (): void => list.scrollBy({ left: pages * list.clientWidth, behavior: "smooth" });
  const buttons = [
    button("‹", scroll(-0.9), { ariaLabel: "Scroll back", className: "sideways" }),
    button("›", scroll(0.9), { ariaLabel: "Scroll on", className: "sideways" }),
  ];
  new ResizeObserver(() => {
    for (const one of buttons) one.hidden = list.scrollWidth <= list.clientWidth;
  }).observe(list);
  return buttons;
}

function expandButton({ app }: Host): HTMLElement | undefined {
  if (!app.getHostContext()?.availableDisplayModes?.includes("fullscreen")) return undefined;
  const expand = async (): Promise<void> => {
    const { mode } = await app.requestDisplayMode({ mode: "fullscreen" });
    document.documentElement.dataset.display = mode;
  };
  return button("Expand", expand, { className: "expand" });
}
