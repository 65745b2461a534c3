import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../base/failure.ts";

/**
 * - `unreachable`: no usable answer came, so a write may or may not have been applied.
 * - `refused`: the credentials or the collection were refused, or a setting forbids the request.
 * - `incompatible`: the address is not that of a Homebox we can use.
 * - `missing` and `rejected`: Homebox itself said no.
 */
export type ErrorKind = "unreachable" | "refused" | "incompatible" | "missing" | "rejected";

export class HomeboxError extends Failure {
  readonly kind: ErrorKind;
  readonly status: number | undefined;

  constructor(kind: ErrorKind, message: string, status?: number) {
    super(message);
    this.kind = kind;
    this.status = status;
  }
}

/** We stopped waiting, but Homebox may still carry the request out. */
export class Timeout extends HomeboxError {}

/** With its database busy, Homebox answers an upload with 201 and stores nothing. */
export class DroppedWrite extends Failure {}

export function errorKindOf(error: unknown): ErrorKind | undefined {
  return error instanceof HomeboxError ? error.kind : undefined;
}

/** Turns Homebox's "not found" into `undefined`. */
export async function unlessMissing<Value>(request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (errorKindOf(error) === "missing") return undefined;
    throw error;
  }
}

const MAX_BUSY_ATTEMPTS = 6;

/**
 * Homebox's bare 500 also stands for "another client was writing". Waits and says yes if a write, whose values were
 * checked beforehand, is worth another attempt. The caller must know that repeating it cannot do anything twice.
 */
export async function shouldRepeat(error: unknown, attempt: number): Promise<boolean> {
  const mayBeBusy = error instanceof HomeboxError && error.status === 500 && error.message.endsWith("Unknown Error");
  if (!(mayBeBusy || error instanceof DroppedWrite) || attempt >= MAX_BUSY_ATTEMPTS) return false;
  await sleep(5 * 2 ** attempt * Math.random());
  return true;
}
