import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../base/failure.ts";
import { writeWhole } from "../../base/store.ts";

/** The bytes of files about to be attached, and of files deleted, each under its SHA-256. */
export class KeptFiles {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  async keep(bytes: Uint8Array): Promise<string> {
    const name = hashOf(bytes);
    await writeWhole(join(this.folder, name), bytes, { flush: true });
    return name;
  }

  async read(name: string): Promise<Blob> {
    const bytes = await readFile(join(this.folder, name)).catch(() => undefined);
    if (!bytes || hashOf(bytes) !== name) throw new Failure("Its saved copy in the data folder is missing or damaged.");
    return new Blob([bytes]);
  }
}

export function hashOf(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
