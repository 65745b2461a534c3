// biome-ignore-all lint/suspicious/noExplicitAny: replies are compared as plain JSON
import { expect } from "vitest";
import { NIL } from "../../src/demo/input.ts";
import type { Answer } from "./exchange.ts";

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;
const STAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z/;
const FILE_HASH = /[\da-f]{64}/;
const FILE_TIME = /\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d/;
const SECRET = /<(?:api-key|token|attachment-token|password)[-\d]*>|owner@example\.com/;
const VARYING = new RegExp(
  `(${[UUID, STAMP, FILE_HASH, FILE_TIME, SECRET].map(({ source }) => source).join("|")})`,
  "g",
);

/** These differ from one build of Homebox to the next. */
const NOT_COMPARED = ["message", "commit", "buildTime", "latest"];

function isObject(value: unknown): value is Record<string, any> {
  return typeof value === "object" && value !== null;
}

/**
 * Pairs the ids, times and secrets of one server with those of another, as answers show them. A pair holds for good,
 * so an `updatedAt` has to move, or stay, on both.
 */
export class Translation {
  readonly #pairs: Map<string, string>;
  /** Each row's last `updatedAt` on the other server, and the one on the first that it stands for. */
  readonly #stamps = new Map<string, string>();

  constructor(known: Record<string, string> = {}) {
    this.#pairs = new Map(Object.entries({ [NIL]: NIL, ...known }));
  }

  /** The value as the other server knows it. */
  apply<T>(value: T): T {
    const json = JSON.stringify(value);
    return json && JSON.parse(json.replace(VARYING, (token) => this.#pairs.get(token) ?? token));
  }

  expectSame(expected: Answer, actual: Answer, label: string): void {
    const headers = Object.keys(expected.responseHeaders ?? {}).map((name) => [name, actual.responseHeaders?.[name]]);
    const ours = comparable({ ...actual, responseHeaders: Object.fromEntries(headers) });
    const theirs = comparable(expected);
    if (ours.status === theirs.status) this.#learn(theirs, ours);
    expect(ours, label).toEqual(this.apply(theirs));
  }

  #learn(expected: any, actual: any): void {
    if (typeof expected === "string" && typeof actual === "string") this.#learnText(expected, actual);
    if (!isObject(expected) || !isObject(actual)) return;
    for (const key of Object.keys(expected)) this.#learn(expected[key], actual[key]);
    if (typeof actual.updatedAt !== "string" || this.#pairs.get(expected.id) !== actual.id) return;
    const key = `${actual.id} ${actual.updatedAt}`;
    expect(this.#stamps.get(key) ?? expected.updatedAt, `updatedAt of ${actual.name} moves`).toBe(expected.updatedAt);
    this.#stamps.set(key, expected.updatedAt);
  }

  #learnText(expected: string, actual: string): void {
    const tokens = expected.match(VARYING) ?? [];
    const values = SECRET.test(expected) ? [actual.replace(/^Bearer /, "")] : (actual.match(VARYING) ?? []);
    for (const [index, token] of tokens.entries()) {
      const value = values[index];
      if (!value || this.#pairs.has(token)) continue;
      // Two ids never share a partner; the stand-in's two stamps of a new row do.
      if (!UUID.test(token) || ![...this.#pairs.values()].includes(value)) this.#pairs.set(token, value);
    }
  }
}

function comparable({ status, contentType, responseHeaders = {}, response, responseBase64 }: Answer): Answer {
  const hasBody = responseBase64 !== undefined || (response !== undefined && status !== 204);
  const answer = { status, responseHeaders, ...(hasBody && { contentType, response, responseBase64 }) };
  return JSON.parse(JSON.stringify(answer, (key, value) => (NOT_COMPARED.includes(key) ? undefined : value)));
}
