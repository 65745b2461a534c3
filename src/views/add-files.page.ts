// The view of items_attach.
import { quote } from "../base/text.ts";
import type { Card, Cards } from "./data.ts";
import { destinationOf } from "./destination.ts";
import { element, fill } from "./dom.ts";
import { type Host, pictureOf, startView, textOf } from "./host.ts";
import { toolTransport } from "./tool-transport.ts";
import { type Upload, Uploader } from "./uploader.ts";

await startView("Add files", async (host, main) => {
  const { ids, source, type, primary } = host.args;
  // A host shows a tool's view on every call, also on one that has attached its file already.
  if (source) return fill(main, element("p", {}, textOf(host.result).split("\n")[0]));

  const cards = await cardsOf(host, ids);
  const destination = destinationOf(cards);
  const hint = element("p", { className: "muted" });
  let told = "";
  const uploader = new Uploader({
    transport: toolTransport(host, { ids: cards.map(({ id }) => id), type, primary }),
    async onChange(uploads) {
      const lines = uploads.flatMap(reportLine);
      const report = [`The owner sent these files to ${destination} from the chat:`, ...lines].join("\n");
      if (report === told || (lines.length === 0 && !told)) return;
      told = report;
      hint.textContent = (await host.tellModel(report)) ? "" : "Tell the assistant when you are done.";
    },
  });
  fill(main, element("h1", {}, `Add to ${destination}`), uploader.element, hint, otherWays(host));
});

async function cardsOf(host: Host, ids: unknown, offset = 0): Promise<Card[]> {
  const { cards, next } = await host.json<Cards>("view_cards", { ids, offset });
  return next === undefined ? cards : [...cards, ...(await cardsOf(host, ids, next))];
}

function reportLine({ file, state, arrival }: Upload): string[] {
  const name = quote(file.name);
  if (state === "failed") return [`${name} failed.`];
  if (state === "undone") return [`${name} was added, and the owner undid that.`];
  if (!arrival) return [];
  return [`${name}: ${arrival.message.replaceAll("\n", " ")}${arrival.change ? ` Change ${arrival.change}.` : ""}`];
}

/** The reply's upload link, for a host whose file picker fails, and its QR code for a phone. */
function otherWays(host: Host): HTMLElement | undefined {
  const url = /^https?:\/\/\S+$/m.exec(textOf(host.result))?.[0];
  if (!url) return undefined;
  const code = pictureOf(host.result);
  return element(
    "details",
    {},
    element("summary", { className: "muted" }, code ? "Use a phone or a browser instead" : "Use a browser instead"),
    element(
      "div",
      { className: "bar" },
      code && element("img", { src: code, alt: "QR code of the upload link", width: 160 }),
      host.linkButton("Open the upload page", url),
    ),
  );
}
