import { encode } from "gpt-tokenizer";
import queries from "../fixtures/household/queries.json" with { type: "json" };
import type { Connected } from "./client.ts";
import type { TestHomebox } from "./homebox.ts";
import { allEntities } from "./records.ts";

export const rowsOf = (reply: string) => reply.split("\n").filter((line) => /^\d{3}-\d{3} /.test(line));

/** A query counts when a right item is among the first five rows, and an absent thing when there is no confident hit. */
export async function scoreSearch({ text }: Pick<Connected, "text">, homebox: TestHomebox, withAlternates: boolean) {
  const assetIds = new Map((await allEntities(homebox)).map((row) => [row.id, row.assetId]));
  const missed: string[] = [];
  const tokens: number[] = [];
  for (const { query, alternateNames, expect } of queries) {
    const reply = await text("items_search", { q: query, ...(withAlternates && { alternateNames }) });
    const firstFive = rowsOf(reply)
      .slice(0, 5)
      .map((row) => row.slice(0, 7));
    const isRight =
      expect.length > 0
        ? expect.some((ref) => firstFive.includes(assetIds.get(homebox.refs[ref])))
        : reply.startsWith("No match");
    if (!isRight) missed.push(query);
    tokens.push(encode(reply).length);
  }
  return { missed, tokens, total: queries.length };
}
