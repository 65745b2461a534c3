import { Failure } from "../base/failure.ts";
import { explain } from "./errors.ts";
import type { Links } from "./tool.ts";

export const LINKS_PATH = "/links";
export const MAX_OPEN_LINKS = 100;

type Serve = Parameters<Links["open"]>[0];

interface Link {
  owner: string;
  serve: Serve;
  isAdmitted?(): Promise<boolean>;
  expiry: NodeJS.Timeout;
}

/** The open links of one listener. A link's token is all that a browser needs to use it. */
export class LinkTable {
  readonly #links = new Map<string, Link>();
  readonly #onEmpty: () => void;

  constructor(onEmpty: () => void = () => {}) {
    this.#onEmpty = onEmpty;
  }

  /** Gives the link's path. */
  add(owner: string, serve: Serve, lifetimeMs: number, isAdmitted?: Link["isAdmitted"]): string {
    if (this.#tokensOf(owner).length >= MAX_OPEN_LINKS) {
      throw new Failure(
        `${MAX_OPEN_LINKS} links are already open. Try again when some have expired, in a few minutes.`,
      );
    }
    const token = Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("base64url");
    this.#links.set(token, { owner, serve, isAdmitted, expiry: setTimeout(() => this.#remove(token), lifetimeMs) });
    return `${LINKS_PATH}/${token}`;
  }

  /** `visitor` is who the request is signed in as, if anyone. */
  async answer(token: string, request: Request, visitor?: string): Promise<Response> {
    if ((await this.#links.get(token)?.isAdmitted?.()) === false) this.#remove(token);
    const link = this.#links.get(token);
    if (!link || (visitor !== undefined && visitor !== link.owner)) {
      return new Response("This link has expired or was already used. Ask for a new one.", { status: 404 });
    }
    try {
      return await link.serve(request, () => this.#remove(token));
    } catch (error) {
      return new Response(explain(error), { status: error instanceof Failure ? 400 : 500 });
    }
  }

  clear(): void {
    for (const token of [...this.#links.keys()]) this.#remove(token);
  }

  #tokensOf(owner: string): string[] {
    return [...this.#links].filter(([, link]) => link.owner === owner).map(([token]) => token);
  }

  #remove(token: string): void {
    clearTimeout(this.#links.get(token)?.expiry);
    if (this.#links.delete(token) && this.#links.size === 0) this.#onEmpty();
  }
}
