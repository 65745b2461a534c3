import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { readFile, unlink } from "node:fs/promises";
import { join } from "node:path";
import { Failure, UnknownChange } from "../../base/failure.ts";
import { digest, writeWhole } from "../../base/store.ts";

export const TOKEN_MS = 3_600_000;
/** Part of each file's name, so that a preview stored in another shape is unknown rather than misread. */
const FORMAT = "2";
const TAG_BYTES = 16;
/** Each key seals one plan, so a fixed nonce is never used twice. */
const NONCE = Buffer.alloc(12);

/**
 * Previewed plans, on disk so that another process can confirm one. A plan may hold a password, so it is
 * encrypted with its token, which is stored nowhere.
 */
export class Tokens<Sealed> {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  async seal(sealed: Sealed): Promise<string> {
    const token = randomBytes(10).toString("hex");
    const cipher = createCipheriv("aes-256-gcm", keyOf(token), NONCE);
    const text = JSON.stringify({ sealed, until: Date.now() + TOKEN_MS });
    await writeWhole(this.#pathOf(token), Buffer.concat([cipher.update(text), cipher.final(), cipher.getAuthTag()]));
    return token;
  }

  /** What a token holds, without spending it. */
  async read(given: string): Promise<Sealed> {
    const { sealed, until } = await this.#open(tokenIn(given)).catch(unusable);
    return until < Date.now() ? unusable() : sealed;
  }

  /** Hands the plan to `check`, and spends the token only if that passes. Of two callers at once, one gets it. */
  async spend(given: string, check: (sealed: Sealed) => Promise<void>): Promise<void> {
    await check(await this.read(given));
    await unlink(this.#pathOf(tokenIn(given))).catch(unusable);
  }

  async #open(token: string): Promise<{ sealed: Sealed; until: number }> {
    const bytes = await readFile(this.#pathOf(token));
    const decipher = createDecipheriv("aes-256-gcm", keyOf(token), NONCE).setAuthTag(bytes.subarray(-TAG_BYTES));
    return JSON.parse(Buffer.concat([decipher.update(bytes.subarray(0, -TAG_BYTES)), decipher.final()]).toString());
  }

  #pathOf(token: string): string {
    return join(this.folder, digest(FORMAT, token));
  }
}

function tokenIn(given: string): string {
  const token = /[\da-f]{20}/i.exec(given)?.[0].toLowerCase();
  if (!token) throw new Failure("confirm takes the token at the end of a preview. Call without confirm to get one.");
  return token;
}

function keyOf(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

function unusable(): never {
  throw new UnknownChange(
    "That confirm token is unknown, already used or over an hour old. Nothing was changed. Ask for a new preview.",
  );
}
