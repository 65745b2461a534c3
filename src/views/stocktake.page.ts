// The view of inventory_stocktake.
import { messageOf } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import type { Checklist, Review, Scan } from "./data.ts";
import { button, element, fill, problem } from "./dom.ts";
import { type Host, startView, textOf } from "./host.ts";
import { reviewPanel } from "./review-panel.ts";
import { TickList } from "./tick-list.ts";
import { sendInParts } from "./tool-transport.ts";
import { Uploader } from "./uploader.ts";
import "./stocktake.css";

await startView("Stocktake", async (host, main) => {
  const reply = textOf(host.result);
  // A host shows a tool's view on every call. Only a checklist calls for more than its first line.
  const [opening = ""] = reply.split("\n");
  if (host.args.confirm || opening.endsWith(":")) return fill(main, element("p", {}, opening.replace(/:$/, ".")));
  await showChecklist(host, main, []);
});

/** `earlierGoes` is what the model was told of them, which it would otherwise lose. */
async function showChecklist(host: Host, main: HTMLElement, earlierGoes: string[]): Promise<void> {
  const { place, rows, caveats } = await checklistOf(host);
  const progress = element("p", { className: "grow", role: "status" });
  const failure = element("div", { hidden: true });
  const reviewButton = button("Review", review, { className: "primary" });
  const list = new TickList(rows, update);
  const uploader = new Uploader({
    photosOnly: true,
    transport: {
      async send(file, key, onProgress) {
        const scan = await sendInParts<Scan>(host, "view_labels", { in: place.id, key }, file, onProgress);
        list.tick(scan.rows);
        return scan;
      },
    },
    onChange: update,
  });
  const heading = element("h1", {}, `Stocktake of ${place.path}`);
  const ticking = element(
    "div",
    { className: "stack" },
    element("p", { className: "muted" }, caveats.join(" ")),
    list.element,
    element("details", {}, element("summary", {}, "Tick by photographing labels"), uploader.element),
    failure,
    element("div", { className: "bar" }, progress, reviewButton),
  );

  function update(): void {
    const isReading = uploader.uploads.some(({ state }) => state === "waiting" || state === "sending");
    progress.textContent = `${list.seen.length} of ${list.size} ticked`;
    reviewButton.disabled = isReading || list.seen.length === 0;
  }

  async function review(): Promise<void> {
    ticking.inert = true;
    try {
      showReview(await host.json<Review>("view_review", { in: place.id, seen: list.seen }));
      failure.hidden = true;
    } catch (error) {
      showFailure(error);
    }
    ticking.inert = false;
  }

  function showReview(found: Review): void {
    let told = "";
    const tellModel = (outcome: string): void => {
      told = [`The owner took stock of ${quote(place.path)} in the chat.`, ...linesOf(found), outcome].join("\n");
      void host.tellModel([...earlierGoes, told].join("\n\n"));
    };
    const back = (): void => {
      fill(main, heading, ticking);
      reviewButton.focus();
    };
    const goOn = (): void => {
      showChecklist(host, main, [...earlierGoes, told]).catch((error: unknown) => {
        back();
        showFailure(error);
      });
    };
    const panel = reviewPanel(host, found, { back, goOn, tellModel });
    fill(main, heading, panel);
    panel.focus();
    tellModel("Nothing of it is saved.");
  }

  function showFailure(error: unknown): void {
    fill(failure, problem(messageOf(error)));
    failure.hidden = false;
  }

  update();
  fill(main, heading, ticking);
}

async function checklistOf(host: Host, offset = 0): Promise<Checklist> {
  const page = await host.json<Checklist>("view_checklist", { in: host.args.in, offset });
  if (page.next === undefined) return page;
  return { ...page, rows: [...page.rows, ...(await checklistOf(host, page.next)).rows] };
}

function linesOf({ sections }: Review): string[] {
  return sections.map(({ heading, count, needsAttention, rows }) => {
    const names = needsAttention ? rows.map(({ name, note }) => quote(note ? `${name}: ${note}` : name)) : [];
    return `${heading} (${count}) ${names.join(", ")}`.trim();
  });
}
