import { joinLines } from "./text.ts";

/** An expected failure. Its message is shown to the caller, so it names the cause and what to try, and holds no secret. */
export class Failure extends Error {
  /** A message is one line, so that no name in it can start another. Give a list for several lines. */
  constructor(message: string | readonly string[] = "", options?: ErrorOptions) {
    super(joinLines([message].flat()), options);
  }

  get lines(): string[] {
    return this.message.split("\n");
  }
}

/** A reference that matches nothing. Thrown before anything is written, so the call can safely be made again. */
export class UnknownReference extends Failure {}

/** A confirm token or change id that this collection does not know. Nothing was written, and another may know it. */
export class UnknownChange extends Failure {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
