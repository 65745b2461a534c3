import { plural } from "../base/text.ts";
import type { Catalogue, Permitted } from "../mcp/catalogue.ts";
import { nextTurn } from "../mcp/running.ts";
import type { Tool } from "../mcp/tool.ts";
import { PLUGIN_GROUP } from "./settings.ts";

const MIN_SIMILARITY = 0.4;

export interface Overlap {
  names: [string, string];
  /** From 0 to 1, where a search cannot tell the two apart. */
  similarity: number;
}

/**
 * Pairs of tools that find each other in the index nearly as well as they find themselves, most alike first.
 * Built-in tools overlap by design, so two of those are compared only with `all`.
 */
export async function findOverlaps<Context extends Permitted>(
  catalogue: Catalogue<Context>,
  all = false,
): Promise<Overlap[]> {
  const tools = catalogue.all();
  const index = await catalogue.index();
  const searches = new Map<string, Map<Tool<Context>, number>>();
  const share = (from: Tool<Context>, to: Tool<Context>, key: "name" | "description"): number => {
    const scores = searches.get(from[key]) ?? new Map(index.search(from[key]).map((hit) => [hit.tool, hit.score]));
    searches.set(from[key], scores);
    return Math.min(1, (scores.get(to) ?? 0) / (scores.get(from) ?? 1));
  };
  const mutual = (a: Tool<Context>, b: Tool<Context>, key: "name" | "description"): number => {
    const there = share(a, b, key);
    return there && Math.sqrt(there * share(b, a, key));
  };
  const overlaps: Overlap[] = [];
  const others = new Set(tools);
  for (const tool of tools.filter(({ group }) => all || group === PLUGIN_GROUP)) {
    others.delete(tool);
    for (const other of others) {
      const described = mutual(tool, other, "description");
      // Names add to the evidence, but two authors seldom choose the same one.
      const similarity = Math.max(described, (described + mutual(tool, other, "name")) / 2);
      if (similarity >= MIN_SIMILARITY) overlaps.push({ names: [tool.name, other.name], similarity });
    }
    await nextTurn();
  }
  return overlaps.sort((a, b) => b.similarity - a.similarity);
}

export function overlapReport(overlaps: Overlap[]): string {
  if (overlaps.length === 0) return "No overlap found.";
  return [
    `${plural(overlaps.length, "pair")} of tools may do the same job, judged by their names and descriptions:`,
    ...overlaps.map(({ names, similarity }) => `${names.join(" and ")}: ${Math.round(similarity * 100)}% alike`),
  ].join("\n");
}
