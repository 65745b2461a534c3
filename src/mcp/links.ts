import { Failure } from "../base/failure.ts";
import { htmlPage } from "../base/html.ts";
import { explain } from "./errors.ts";
import type { LinkOptions, Links } from "./tool.ts";

export const LINKS_PATH = "/links";
export const MAX_OPEN_LINKS = 100;

type Serve = Parameters<Links["open"]>[0];

interface Link {
  owner: string;
  serve: Serve;
  isAdmitted?(): Promise<boolean>;
  expiry: NodeJS.Timeout;
  idleExpiry: NodeJS.Timeout;
}

/** The open links of one listener. A link's token is all that a browser needs to use it. */
export class LinkTable {
  readonly #links = new Map<string, Link>();
  readonly #onEmpty: () => void;

  constructor(onEmpty: () => void = () => {}) {
    this.#onEmpty = onEmpty;
  }

  /** Gives the link's path. */
  add(
    owner: string,
    serve: Serve,
    lifetimeMs: number,
    { idleMs = lifetimeMs, isAdmitted }: LinkOptions & Pick<Link, "isAdmitted"> = {},
  ): string {
    if (this.#tokensOf(owner).length >= MAX_OPEN_LINKS) {
      throw new Failure(
        `${MAX_OPEN_LINKS} links are already open. Try again when some have expired, in a few minutes.`,
      );
    }
    const token = Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("base64url");
    const endAfter = (ms: number): NodeJS.Timeout => setTimeout(() => this.#remove(token), ms);
    this.#links.set(token, { owner, serve, isAdmitted, expiry: endAfter(lifetimeMs), idleExpiry: endAfter(idleMs) });
    return `${LINKS_PATH}/${token}`;
  }

  /** `visitor` is who the request is signed in as, if anyone. */
  async answer(token: string, request: Request, visitor?: string): Promise<Response> {
    if ((await this.#links.get(token)?.isAdmitted?.()) === false) this.#remove(token);
    const link = this.#links.get(token);
    if (!link || (visitor !== undefined && visitor !== link.owner)) return ended(request);
    link.idleExpiry.refresh();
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
    clearTimeout(this.#links.get(token)?.idleExpiry);
    if (this.#links.delete(token) && this.#links.size === 0) this.#onEmpty();
  }
}

/** A page for a browser, and a line for a script. */
function ended(request: Request): Response {
  const message = "This link has expired or was already used. Ask for a new one.";
  if (!request.headers.get("accept")?.includes("text/html")) return new Response(message, { status: 404 });
  const { html, headers } = htmlPage({
    title: "Link ended",
    style: `:root { color-scheme: light dark; font: 17px/1.4 system-ui, sans-serif; }
main { max-width: 30rem; margin: 0 auto; padding: 0 8px; }
h1 { font-size: 1.3rem; }`,
    body: `<main><h1>Link ended</h1><p>${message}</p></main>`,
  });
  return new Response(html, { status: 404, headers });
}
