import { Failure } from "../base/failure.ts";

/**
 * - `unreachable`: no usable answer came, so a write may or may not have been applied.
 * - `refused`: the credentials or the collection were refused, or a setting forbids the request.
 * - `incompatible`: the address is not that of a Homebox we can use.
 * - `missing` and `rejected`: Homebox itself said no.
 */
export type Trouble = "unreachable" | "refused" | "incompatible" | "missing" | "rejected";

export class HomeboxError extends Failure {
  readonly trouble: Trouble;
  readonly status: number | undefined;

  constructor(trouble: Trouble, message: string, status?: number) {
    super(message);
    this.trouble = trouble;
    this.status = status;
  }
}

export function troubleOf(error: unknown): Trouble | undefined {
  return error instanceof HomeboxError ? error.trouble : undefined;
}

/** Turns Homebox's "not found" into `undefined`. */
export async function unlessMissing<Value>(request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (troubleOf(error) === "missing") return undefined;
    throw error;
  }
}
