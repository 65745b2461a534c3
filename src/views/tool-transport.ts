import type { Arrival, UploadProgress } from "./data.ts";
import { type Host, ToolError, textOf } from "./host.ts";
import type { Transport } from "./uploader.ts";

/** As base64, a part stays well under the 1 MB that proxies commonly allow a request. */
const PART_BYTES = 384 * 1024;

/** Where files go. With no `ids`, that is the inbox. */
export interface Destination {
  ids?: string[];
  type?: unknown;
  primary?: unknown;
}

/** Attaches files, or puts them in the inbox. */
export function toolTransport(host: Host, destination: Destination): Transport {
  let { primary } = destination;
  return {
    async send(file, key, onProgress) {
      const arrival = await sendInParts(host, "view_upload", { ...destination, primary, key }, file, onProgress);
      // Only the first picture becomes the main photo.
      if (file.type.startsWith("image/")) primary = undefined;
      return arrival;
    },
    undo: (change) => undoChange(host, change),
  };
}

/** Sends a file to a tool through the chat in parts, since a view may not use the network. */
export async function sendInParts<Outcome extends Arrival>(
  host: Host,
  tool: string,
  args: { key: string; [name: string]: unknown },
  file: File,
  onProgress: (fraction: number) => void,
): Promise<Outcome> {
  let progress: UploadProgress<Outcome> = { received: 0 };
  while (!progress.arrival) {
    const offset: number = progress.received;
    const data = await toBase64(file.slice(offset, offset + PART_BYTES));
    const part = { ...args, name: file.name, size: file.size, offset, data };
    progress = await host.json<UploadProgress<Outcome>>(tool, part).catch((error: unknown) => {
      throw error instanceof ToolError ? error : new Error("The chat lost touch with the server. Try again.");
    });
    onProgress(progress.received / file.size);
  }
  return progress.arrival;
}

export async function undoChange(host: Host, change: string): Promise<void> {
  // An undo succeeds even where it leaves alone what was changed since.
  const reply = textOf(await host.call("changes_undo", { change }));
  const leftAlone = reply.match(/^(Skipped|Partly): .*/gm);
  if (leftAlone) throw new Error(leftAlone.join("\n"));
}

function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file cannot be read. Choose it again."));
    reader.readAsDataURL(blob);
  });
}
