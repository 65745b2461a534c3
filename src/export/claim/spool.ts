import { randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../../base/failure.ts";

/** Keeps pictures on disk until their page is drawn, since a large claim's would not fit in memory. */
export class Spool {
  readonly #file: FileHandle;
  #size = 0;

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  /** The file has no name once it is open, so not even a crash leaves it behind. */
  static async open(folder: string): Promise<Spool> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const path = join(folder, `.${randomUUID()}.spool`);
    const file = await open(path, "wx+", 0o600);
    await rm(path);
    return new Spool(file);
  }

  /** Gives the function that reads the bytes back. */
  async keep(bytes: Buffer): Promise<() => Promise<Buffer>> {
    const { length } = bytes;
    const position = this.#size;
    this.#size += length;
    const { bytesWritten } = await this.#file.write(bytes, 0, length, position);
    if (bytesWritten < length) throw new Failure("The data folder's disk is full, so no file was written.");
    return async () => (await this.#file.read(Buffer.alloc(length), 0, length, position)).buffer;
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
