// The view of items_photo_get.
import { messageOf } from "../base/failure.ts";
import { cardGrid } from "./card-grid.ts";
import type { Item } from "./data.ts";
import { button, element, fill, problem } from "./dom.ts";
import { startView } from "./host.ts";
import { itemPanel } from "./item-panel.ts";
import "./gallery.css";

await startView("Gallery", async (host, main) => {
  const { id, where } = host.args;
  if (id) return fill(main, itemPanel(host, await host.json<Item>("view_item", { id })));

  const grid = await cardGrid(host, where, async (card, opener) => {
    const { scrollLeft, scrollTop } = grid.list;
    const close = (): void => {
      panel.remove();
      grid.element.hidden = false;
      grid.list.scrollTo(scrollLeft, scrollTop);
      opener.focus({ preventScroll: true });
    };
    const back = button("‹ Back", close, { ariaLabel: "Back" });
    const content = element("div", {}, element("p", { className: "muted" }, "Loading…"));
    const panel = element("div", { className: "stack" }, element("div", {}, back), content);
    panel.onkeydown = ({ key }) => {
      if (key === "Escape") close();
    };
    grid.element.hidden = true;
    main.append(panel);
    back.focus();
    try {
      fill(content, itemPanel(host, await host.json<Item>("view_item", { id: card.id })));
    } catch (error) {
      fill(content, problem(messageOf(error)));
    }
  });
  fill(main, grid.element);
});
