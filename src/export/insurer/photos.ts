import pLimit from "p-limit";
import { Failure } from "../../base/failure.ts";
import { errorKindOf } from "../../homebox/errors.ts";
import type { Homebox } from "../../homebox/homebox.ts";
import { isLink, type Thing } from "../../inventory/thing.ts";
import { toJpeg } from "../../media/images.ts";

/** Enough to enlarge on a screen, at about 10 kB each. */
const SIDE = 280;
const AT_A_TIME = 3;

/** The attachments that show a thing, the cheapest to fetch first. */
export function photoIdsOf({ thumbnailId, imageId, attachments }: Thing): string[] {
  const other = attachments.find((file) => file.type === "photo" && !file.primary && !isLink(file));
  return (imageId ? [thumbnailId, imageId] : [other?.id]).filter((id) => id != null);
}

/** Fetches thumbnails a few at a time. One that cannot be had is counted, and does not stop the report. */
export class Photos {
  shown = 0;
  missing = 0;
  readonly #homebox: Homebox;
  readonly #signal: AbortSignal;
  readonly #inTurn = pLimit(AT_A_TIME);
  #unansweredInARow = 0;

  constructor(homebox: Homebox, signal: AbortSignal) {
    this.#homebox = homebox;
    this.#signal = signal;
  }

  of(thing: Thing): Promise<Buffer | undefined> {
    return this.#inTurn(async () => {
      for (const attachmentId of photoIdsOf(thing)) {
        const jpeg = await this.#fetch(thing.id, attachmentId);
        if (!jpeg) continue;
        this.shown++;
        return jpeg;
      }
      this.missing++;
      return undefined;
    });
  }

  async #fetch(id: string, attachmentId: string): Promise<Buffer | undefined> {
    // Homebox is down, and each further try would wait for its timeout.
    if (this.#unansweredInARow >= 2 * AT_A_TIME) return undefined;
    try {
      const response = await this.#homebox.api.getEntitiesByIdAttachmentsByAttachmentId(
        { id, attachmentId },
        this.#signal,
      );
      this.#unansweredInARow = 0;
      return await toJpeg(new Uint8Array(await response.arrayBuffer()), SIDE, { quality: 70 });
    } catch (error) {
      if (!(error instanceof Failure) || errorKindOf(error) === "refused") throw error;
      if (errorKindOf(error) === "unreachable") this.#unansweredInARow++;
      return undefined;
    }
  }
}
