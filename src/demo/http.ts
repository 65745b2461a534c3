import type { IncomingHttpHeaders } from "node:http";

export interface Incoming {
  headers: IncomingHttpHeaders;
  query: URLSearchParams;
  /** Missing when it was past the upload cap. */
  body?: Buffer;
}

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
