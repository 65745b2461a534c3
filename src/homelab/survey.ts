import { Failure, messageOf } from "../base/failure.ts";
import type { Companion } from "./companion.ts";

/** A configured companion, for the tools that ask them all. */
export interface Source {
  /** Its name in a reply. */
  title: string;
  load(): Promise<Companion>;
}

/** Asks every companion at once. One that cannot even name its hosts gives `otherwise`, and spoils nothing else. */
export async function survey<T>(
  sources: Source[],
  ask: (companion: Companion, title: string) => Promise<T[]>,
  otherwise: (title: string, message: string) => T,
): Promise<T[]> {
  const answers = sources.map(async ({ title, load }) =>
    ask(await load(), title).catch((error) => {
      if (error instanceof Failure) return [otherwise(title, messageOf(error))];
      throw error;
    }),
  );
  return (await Promise.all(answers)).flat();
}
