import type { UploadProgress } from "./data.ts";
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

/** Sends files through the chat in parts, since a view may not use the network. */
export function toolTransport(host: Host, destination: Destination): Transport {
  let { primary } = destination;

  async function sendPart(file: File, key: string, offset: number): Promise<UploadProgress> {
    const data = await toBase64(file.slice(offset, offset + PART_BYTES));
    const part = { key, name: file.name, size: file.size, offset, data };
    return host.json<UploadProgress>("view_upload", { ...destination, primary, ...part }).catch((error: unknown) => {
      throw error instanceof ToolError ? error : new Error("The chat lost touch with the server. Try again.");
    });
  }

  return {
    async send(file, key, onProgress) {
      let progress: UploadProgress = { received: 0 };
      while (!progress.arrival) {
        progress = await sendPart(file, key, progress.received);
        onProgress(progress.received / file.size);
      }
      // Only the first picture becomes the main photo.
      if (file.type.startsWith("image/")) primary = undefined;
      return progress.arrival;
    },
    async undo(change) {
      // An undo succeeds even where it leaves alone what was changed since.
      const reply = textOf(await host.call("changes_undo", { change }));
      const leftAlone = reply.match(/^(Skipped|Partly): .*/gm);
      if (leftAlone) throw new Error(leftAlone.join("\n"));
    },
  };
}

function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file cannot be read. Choose it again."));
    reader.readAsDataURL(blob);
  });
}
