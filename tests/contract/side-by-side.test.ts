// biome-ignore-all lint/suspicious/noExplicitAny: replies are compared as plain JSON
import Papa from "papaparse";
import { expect, test } from "vitest";
import { startHomebox } from "../support/homebox.ts";
import { listen } from "./events.ts";
import { type Answer, type Ask, exchange } from "./exchange.ts";
import { randomAsks } from "./random-asks.ts";
import { Translation } from "./translation.ts";

// Homebox leaks a database connection for each upload that is no picture, so restart it after a long run.
const SEEDS = Array.from({ length: Number(process.env.TEST_SEEDS ?? 5) }, (_, index) => index + 1);
const UNKNOWN_ID = "11111111-1111-4111-8111-111111111111";
const HEADERS = ["location", "content-disposition"];
const OPENING: Ask[] = ["/tags", "/entity-types", "/entities?isLocation=true"].map((path) => ({
  method: "GET",
  path: `/api/v1${path}`,
}));

const KIND_BY_KEY = {
  archived: "entity",
  color: "tag",
  isLocation: "type",
  cost: "entry",
  mimeType: "file",
  textValue: "field",
  defaultQuantity: "template",
};

/** Notes the ids in a reply by kind, latest first. */
function collectIds(value: any, ids: Record<string, string[]>) {
  if (typeof value !== "object" || value === null) return;
  const kind = Object.entries(KIND_BY_KEY).find(([key]) => key in value)?.[1];
  if (kind && !ids[kind]?.includes(value.id)) ids[kind] = [value.id, ...(ids[kind] ?? [])];
  for (const inner of Object.values(value)) collectIds(inner, ids);
}

function withIds(ask: Ask, ids: Record<string, string[]>): Ask {
  const pick = (_: string, kind: string, index: string) => ids[kind]?.[Number(index) % ids[kind].length] ?? UNKNOWN_ID;
  return JSON.parse(JSON.stringify(ask).replace(/<(\w+):(\d+)>/g, pick));
}

/** Drops what means nothing: the order of field names and values, and a sheet's quoting and order of tags. */
function essence(answer: Answer): Answer {
  if (Array.isArray(answer.response) && typeof answer.response[0] === "string") answer.response.sort();
  if (answer.contentType !== "text/csv") return answer;
  const tidy = (cell: string) => (cell === "-0" ? "0" : cell.split("; ").sort().join("; "));
  return { ...answer, responseHeaders: {}, response: Papa.parse(answer.response, { transform: tidy }).data };
}

test.runIf(process.env.TEST_HOMEBOX_URL).for(SEEDS)(
  "the stand-in answers random requests as the real Homebox does, seed %i",
  async (seed, { onTestFinished }) => {
    const real = await startHomebox();
    const standIn = await startHomebox({ standIn: true });
    const realEvents = await listen(real);
    const standInEvents = await listen(standIn);
    onTestFinished(realEvents.close);
    onTestFinished(standIn.close);
    const translation = new Translation();
    const ids = {};

    for (const template of [...OPENING, ...randomAsks(seed, 400)]) {
      const ask = withIds(template, ids);
      const label = JSON.stringify(ask).replace(/(.)\1{20,}/g, (run, letter) => `${letter}×${run.length}`);
      const actual = essence(await exchange(standIn, translation.apply(ask)));
      if (actual.response?.error?.includes("cycle")) continue;
      const { responseHeaders = {}, ...expected } = essence(await exchange(real, ask));
      const names = HEADERS.filter((name) => name in responseHeaders);
      const headers = Object.fromEntries(names.map((name) => [name, responseHeaders[name]]));
      translation.expectSame({ ...expected, responseHeaders: headers }, actual, label);
      collectIds(expected.response, ids);
      if (ask.method !== "GET") expect(await standInEvents.take(), label).toEqual(await realEvents.take());
    }
  },
);
