// The page of an upload link. It runs in a browser, not in a chat.
import "./theme.css";
import type { UploadPageData } from "../attachments/upload-page.ts";
import { formatSize, MAX_FILE_BYTES } from "../base/bytes.ts";
import { plural } from "../base/text.ts";
import { button, element, fill, problem } from "./dom.ts";
import { LinkTransport } from "./link-transport.ts";
import { type Upload, Uploader } from "./uploader.ts";
import "./phone.css";

const main = document.querySelector("main") as HTMLElement;
const link: UploadPageData = JSON.parse(main.dataset.link ?? "");

const transport = new LinkTransport(link, showEnded);
const uploader = new Uploader({ transport, onChange: showProgress });
const hint = element("p", { className: "muted" }, limitsText());
const done = button("Done", finish, { className: "primary done", hidden: link.arrived === 0 });

followTheme();
main.className = "stack";
fill(
  main,
  element("h1", {}, `Add to ${link.destination}`),
  hint,
  link.arrived > 0 && element("p", {}, `${plural(link.arrived, "file")} arrived earlier.`),
  uploader.element,
  done,
  link.qr !== undefined && qrFigure(link.qr),
);

function followTheme(): void {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    document.documentElement.dataset.theme = dark.matches ? "dark" : "light";
  };
  dark.onchange = apply;
  apply();
}

function limitsText(): string {
  const time = new Date(transport.endsAt).toLocaleTimeString([], { timeStyle: "short" });
  return (
    `Each file is sent at once. While this page is open, it takes up to ${link.maxFiles} files ` +
    `of ${formatSize(MAX_FILE_BYTES)} each, until ${time}.`
  );
}

function qrFigure(src: string): HTMLElement {
  const code = element("img", { src, alt: "QR code of this page", width: 220 });
  return element("figure", {}, code, element("figcaption", {}, "Scan to use your phone"));
}

function showProgress(uploads: readonly Upload[]): void {
  const isComplete = uploads.every(({ state }) => state === "arrived");
  done.hidden = !isComplete || link.arrived + uploads.length === 0;
  // A photo that was taken through this page is nowhere else on the phone, so the browser asks before leaving.
  window.onbeforeunload = isComplete ? null : (event) => event.preventDefault();
}

function showEnded(): void {
  main.classList.add("ended");
  hint.replaceWith(problem("This link has ended. To add more, ask your assistant for a new one."));
  scrollTo(0, 0);
}

function finish(): void {
  transport.close();
  const count = plural(link.arrived + uploader.uploads.length, "file");
  const heading = element("h1", { tabIndex: -1 }, "Done");
  fill(main, heading, element("p", {}, `${count} went to ${link.destination}. Go back to your chat.`));
  heading.focus();
}
