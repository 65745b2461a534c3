// Picks or takes photos, and sends each as it comes. How a file travels is up to the page that uses it.
import pLimit from "p-limit";
import { formatSize, MAX_FILE_BYTES } from "../base/bytes.ts";
import { messageOf } from "../base/failure.ts";
import { plural } from "../base/text.ts";
import type { Arrival } from "./data.ts";
import { button, element, fill } from "./dom.ts";
import "./uploader.css";

const PREVIEW_PIXELS = 112;

export interface Transport {
  /**
   * Rejects with a sentence for the owner. `key` is the same on every try of one file, so that a server which has it
   * already can say so. `onProgress` takes a fraction.
   */
  send(file: File, key: string, onProgress: (fraction: number) => void): Promise<Arrival>;
  /** Takes an arrival's change back. Without it, no Undo is offered. */
  undo?(change: string): Promise<void>;
}

export interface Upload {
  readonly file: File;
  readonly key: string;
  state: "waiting" | "sending" | "arrived" | "failed" | "undoing" | "undone";
  arrival?: Arrival;
  /** Why the last send or undo failed. */
  error?: string;
}

export interface UploaderOptions {
  transport: Transport;
  /** Offers pictures only. */
  photosOnly?: boolean;
  /** Called with every upload, oldest first, whenever the state of one changes. */
  onChange?(uploads: readonly Upload[]): void;
}

const STATE_TEXT = { waiting: "Waiting…", sending: "Sending…", undoing: "Undoing…", undone: "Taken off again." };

export class Uploader {
  readonly element: HTMLElement;
  readonly #options: UploaderOptions;
  readonly #rows = new Map<Upload, { row: HTMLElement; note: HTMLElement; actions: HTMLElement }>();
  readonly #list = element("ul", { className: "stack uploads" });
  readonly #status = element("p", { role: "status", tabIndex: -1 });
  /** Files arrive in the order they were picked. */
  readonly #inTurn = pLimit(1);
  /** A decoded photo takes tens of megabytes. */
  readonly #previews = pLimit(1);

  constructor(options: UploaderOptions) {
    this.#options = options;
    const accept = options.photosOnly ? "image/*" : "";
    const pickers = element(
      "div",
      { className: "pickers" },
      ...this.#picker(options.photosOnly ? "Choose photos" : "Choose photos or files", { multiple: true, accept }),
      ...this.#picker("Take a photo", { accept: "image/*", capture: "environment" }),
    );
    // The outcome and the newest file come first, so that they stay in view however long the list grows.
    this.element = element("section", { className: "stack" }, pickers, this.#status, this.#list);
    this.element.ondragover = (event) => event.preventDefault();
    this.element.ondrop = (event) => {
      event.preventDefault();
      this.add(event.dataTransfer?.files ?? []);
    };
  }

  get uploads(): Upload[] {
    return [...this.#rows.keys()];
  }

  add(files: Iterable<File>): void {
    for (const file of files) {
      const upload: Upload = { file, key: newKey(), state: "waiting" };
      const preview = element("canvas", { width: PREVIEW_PIXELS, height: PREVIEW_PIXELS, ariaHidden: "true" });
      const note = element("div");
      const actions = element("div", { className: "bar" });
      const text = element("div", { className: "grow" }, element("b", {}, file.name), note);
      const row = element("li", { className: "bar" }, preview, text, actions);
      this.#rows.set(upload, { row, note, actions });
      this.#list.prepend(row);
      void this.#previews(drawPreview, file, preview);
      void this.#send(upload);
    }
  }

  #picker(label: string, properties: Partial<HTMLInputElement>): HTMLElement[] {
    const input = element("input", { type: "file", hidden: true, ...properties });
    input.onchange = () => {
      this.add(input.files ?? []);
      // Else picking the same file again would raise no event.
      input.value = "";
    };
    return [button(label, () => input.click(), { className: properties.capture ? "camera" : "primary" }), input];
  }

  async #send(upload: Upload): Promise<void> {
    const { file, key } = upload;
    const progress = element("progress", { value: 0, ariaLabel: `Sending ${file.name}` });
    this.#update(upload, "waiting");
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error(`Too large: the limit is ${formatSize(MAX_FILE_BYTES)}.`);
      upload.arrival = await this.#inTurn(() => {
        this.#update(upload, "sending");
        this.#rows.get(upload)?.note.append(progress);
        return this.#options.transport.send(file, key, (fraction) => {
          progress.value = fraction;
        });
      });
      this.#update(upload, "arrived");
    } catch (error) {
      this.#update(upload, "failed", messageOf(error));
    }
  }

  async #undo(upload: Upload, change: string): Promise<void> {
    this.#update(upload, "undoing");
    try {
      await this.#options.transport.undo?.(change);
      this.#update(upload, "undone");
    } catch (error) {
      this.#update(upload, "arrived", `Not undone. ${messageOf(error)}`);
    }
  }

  #remove(upload: Upload): void {
    this.#rows.get(upload)?.row.remove();
    this.#rows.delete(upload);
    this.#announce();
    this.#status.focus();
  }

  #update(upload: Upload, state: Upload["state"], error?: string): void {
    Object.assign(upload, { state, error });
    const parts = this.#rows.get(upload);
    if (!parts) return;
    const hadFocus = parts.actions.contains(document.activeElement);
    const text = state === "arrived" || state === "failed" ? upload.arrival?.message : STATE_TEXT[state];
    fill(parts.note, error ?? text);
    parts.note.className = error ? "problem" : "muted";
    fill(parts.actions, ...this.#actionsFor(upload));
    this.#announce();
    if (hadFocus) this.#status.focus({ preventScroll: true });
  }

  #actionsFor(upload: Upload): HTMLElement[] {
    const action = (label: string, act: () => void): HTMLElement =>
      button(label, act, { ariaLabel: `${label} ${upload.file.name}` });
    if (upload.state === "failed") {
      const remove = action("Remove", () => this.#remove(upload));
      return upload.file.size > MAX_FILE_BYTES ? [remove] : [action("Retry", () => this.#send(upload)), remove];
    }
    const change = upload.state === "arrived" && this.#options.transport.undo && upload.arrival?.change;
    return change ? [action("Undo", () => this.#undo(upload, change))] : [];
  }

  #announce(): void {
    const { uploads } = this;
    const count = (...states: Upload["state"][]): number =>
      uploads.filter(({ state }) => states.includes(state)).length;
    const arrived = count("arrived", "undoing");
    const pending = count("waiting", "sending");
    const sentences = [
      arrived > 0 && `${plural(arrived, "file")} arrived.`,
      pending > 0 && `${pending} to go.`,
      count("failed") > 0 && `${count("failed")} failed.`,
      count("undone") > 0 && `${count("undone")} undone.`,
    ];
    this.#status.textContent = sentences.filter(Boolean).join(" ");
    this.#options.onChange?.(uploads);
  }
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}

/** On a canvas, since a view's content policy blocks `blob:` pictures. What is no picture keeps an empty square. */
async function drawPreview(file: File, canvas: HTMLCanvasElement): Promise<void> {
  if (!file.type.startsWith("image/") || file.size > MAX_FILE_BYTES) return;
  const picture = await createImageBitmap(file).catch(() => undefined);
  if (!picture) return;
  const side = Math.min(picture.width, picture.height);
  const [left, top] = [(picture.width - side) / 2, (picture.height - side) / 2];
  canvas.getContext("2d")?.drawImage(picture, left, top, side, side, 0, 0, canvas.width, canvas.height);
  picture.close();
}
