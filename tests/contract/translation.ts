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

function idOf(row: any): string {
  return typeof row === "string" ? row : (row?.id ?? "");
}

function isOrderedById(value: unknown): boolean {
  const ids = Array.isArray(value) ? value.map(idOf) : [];
  return ids.length > 1 && ids.every((id, index) => UUID.test(id) && id > (ids[index - 1] ?? ""));
}

/**
 * Pairs the ids, times and secrets of one server with those of another, as answers show them. Pairs are one to one
 * and hold for good, so an `updatedAt` has to move, or stay, on both.
 */
export class Translation {
  readonly #pairs: Map<string, string>;
  readonly #partners = new Set<string>([NIL]);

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

  #learn(expected: any, actual: any, key = ""): void {
    if (typeof expected === "string" && typeof actual === "string") this.#learnText(expected, actual);
    if (!isObject(expected) || !isObject(actual)) return;
    if (Array.isArray(expected) && Array.isArray(actual)) this.#settleTies(expected, actual, key);
    for (const inner of Object.keys(expected)) this.#learn(expected[inner], actual[inner], inner);
  }

  /** Where Homebox's order is left to chance, takes on the other server's. */
  #settleTies(expected: any[], actual: any[], key: string): void {
    if (!expected.every((row) => UUID.test(idOf(row)))) return;
    const partnerOf = (row: any) => (other: any) => {
      const id = this.#pairs.get(idOf(row));
      return id ? id === idOf(other) : row.name === other.name && !this.#partners.has(other.id);
    };
    const positions = new Map(expected.map((row) => [row, actual.findIndex(partnerOf(row))]));
    if ([...positions.values()].includes(-1)) return;
    const anyOrder = key === "tags" || (isOrderedById(expected) && isOrderedById(actual));
    const tied = (a: any, b: any) =>
      anyOrder || (a.children && a.type === b.type && a.name.toLowerCase() === b.name.toLowerCase());
    const before = [...expected];
    const run = (row: any) => before.findIndex((other) => other === row || tied(other, row));
    expected.sort((a, b) => run(a) - run(b) || Number(positions.get(a)) - Number(positions.get(b)));
  }

  #learnText(expected: string, actual: string): void {
    const tokens = expected.match(VARYING) ?? [];
    const values = SECRET.test(expected) ? [actual.replace(/^Bearer /, "")] : (actual.match(VARYING) ?? []);
    for (const [index, token] of tokens.entries()) {
      const value = values[index];
      if (!value || this.#pairs.has(token) || this.#partners.has(value)) continue;
      this.#pairs.set(token, value);
      this.#partners.add(value);
    }
  }
}

function comparable({ status, contentType, responseHeaders = {}, response, responseBase64 }: Answer): Answer {
  const hasBody = responseBase64 !== undefined || (response !== undefined && status !== 204);
  const answer = { status, responseHeaders, ...(hasBody && { contentType, response, responseBase64 }) };
  return JSON.parse(JSON.stringify(answer, (key, value) => (NOT_COMPARED.includes(key) ? undefined : value)));
}
