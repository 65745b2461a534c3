import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../generated/client.ts";
import type { EntityOut, ItemAttachment } from "../../generated/types.ts";
import { unlessMissing } from "./errors.ts";

/** A thumbnail may never come: thumbnails can be turned off, and a copied or damaged picture gets none. */
const MAX_WAIT_MS = 10_000;
/** Homebox draws one at a time. */
const PER_THUMBNAIL_MS = 3000;

/**
 * Homebox draws an upload's thumbnail in the background. If the picture is deleted meanwhile, it leaves a transaction
 * open, and on SQLite nobody can write again until it is restarted. So a delete waits for the thumbnail.
 */
export class Thumbnails {
  readonly #api: Client;
  readonly #now: () => number;
  /** When each picture that we uploaded should be done, by Homebox's clock. */
  readonly #due = new Map<string, number>();

  constructor(api: Client, now: () => number) {
    this.#api = api;
    this.#now = now;
  }

  uploaded(file: ItemAttachment): void {
    for (const [id, due] of this.#due) if (due < this.#now()) this.#due.delete(id);
    if (lacksThumbnail(file)) this.#due.set(file.id, Math.max(this.#now(), ...this.#due.values()) + PER_THUMBNAIL_MS);
  }

  /** The entity's record, once its pictures, or the one named, are safe to delete. */
  async drawn(id: string, attachmentId?: string): Promise<EntityOut | undefined> {
    const askedAt = this.#now();
    const isAwaited = (file: ItemAttachment): boolean => {
      const due = Math.max(Math.min(askedAt, Date.parse(file.createdAt)) + MAX_WAIT_MS, this.#due.get(file.id) ?? 0);
      return (!attachmentId || file.id === attachmentId) && lacksThumbnail(file) && this.#now() < due;
    };
    for (let pause = 25; ; pause = Math.min(500, 2 * pause)) {
      const record = await unlessMissing(this.#api.getEntitiesById({ id }));
      if (!record?.attachments?.some(isAwaited)) return record;
      await sleep(pause);
    }
  }
}

export function lacksThumbnail({ mimeType = "", title, thumbnail }: ItemAttachment): boolean {
  const isPicture =
    /^image\/(jpeg|png|gif|webp)$/.test(mimeType) ||
    (mimeType === "application/octet-stream" && /\.(hei[cf]|avif|jxl)$/.test(title));
  return isPicture && !thumbnail;
}
