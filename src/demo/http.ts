import type { IncomingHttpHeaders } from "node:http";
import type { Collection, Store, Token, User } from "./store.ts";

export interface Call {
  store: Store;
  headers: IncomingHttpHeaders;
  query: URLSearchParams;
  /** The route's first and second placeholders. */
  id: string;
  subId: string;
  /** Missing when it was past the upload cap. */
  body?: Buffer;
}

export interface SignedInCall extends Call {
  token: Token;
  user: User;
  collection: Collection;
}

/**
 * Handlers by `METHOD /path`, in which `:name` stands for a UUID and `*name` for any text.
 * A handler returns a `Reply`, a value to send as JSON, or nothing for 204.
 */
export type Routes<C extends Call = SignedInCall> = Record<string, (call: C) => unknown>;

type Headers = Record<string, string>;

export class Reply {
  constructor(
    readonly status: number,
    readonly headers: Headers = {},
    readonly body: string | Buffer = "",
  ) {}
}

export function json(status: number, value: unknown, headers: Headers = {}): Reply {
  return new Reply(status, { "content-type": "application/json; charset=utf-8", ...headers }, JSON.stringify(value));
}

export function created(value: unknown): Reply {
  return json(201, value);
}

export function file(type: string, body: string | Buffer, disposition?: string): Reply {
  return new Reply(200, { "content-type": type, ...(disposition && { "content-disposition": disposition }) }, body);
}

/** Ends a request with an error. With no arguments, it is the answer that Homebox gives to most bad input. */
export class Refusal extends Error {
  constructor(
    readonly status = 500,
    message = "Unknown Error",
    readonly extra: { fields?: Record<string, string>; headers?: Headers } = {},
  ) {
    super(message);
  }

  get reply(): Reply {
    return json(this.status, { error: this.message, fields: this.extra.fields }, this.extra.headers);
  }
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Refusal(404, "Not Found");
  return value;
}
