import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { fold } from "../base/text.ts";
import type { Tool } from "./tool.ts";

const STOP_WORDS = new Set(
  "a an and are as at be by can do does for from how i in is it its me my of on or that the this to what which with".split(
    " ",
  ),
);

/** The verbs that tool names use, each with the words that people say instead. */
const VERBS: Record<string, string[]> = {
  create: ["add", "new", "make"],
  update: ["edit", "change", "rename", "modify", "set"],
  delete: ["remove", "erase", "drop", "revoke"],
  list: ["show", "all"],
  get: ["show", "read", "fetch", "view"],
  duplicate: ["copy", "clone"],
};

export interface ToolHit<Context> {
  tool: Tool<Context>;
  score: number;
}

/** Ranks tools by how well their name, description and arguments fit a few words. */
export class ToolIndex<Context> {
  readonly #tools: readonly Tool<Context>[];
  readonly #index = new MiniSearch({
    fields: ["name", "verbs", "group", "description", "arguments"],
    tokenize: words,
    processTerm: (word) => (STOP_WORDS.has(word) ? null : stemmer(word)),
    searchOptions: {
      boost: { name: 3, verbs: 1.5, arguments: 0.4 },
      prefix: (term) => term.length > 3,
      fuzzy: (term) => term.length > 4 && 0.2,
    },
  });

  constructor(tools: readonly Tool<Context>[]) {
    this.#tools = tools;
    this.#index.addAll(
      tools.map(({ name, group, description, input }, id) => ({
        id,
        name,
        group,
        description,
        verbs: Object.entries(VERBS)
          .flatMap(([verb, others]) => (words(name).includes(verb) ? others : []))
          .join(" "),
        arguments: Object.keys(input.properties ?? {}).join(" "),
      })),
    );
  }

  /** Best first. */
  search(text: string): ToolHit<Context>[] {
    return this.#index.search(text).map(({ id, score }) => ({ tool: this.#tools[id] as Tool<Context>, score }));
  }
}

function words(text: string): string[] {
  return fold(text.replace(/(\p{Ll}{2})(\p{Lu})/gu, "$1 $2")).match(/[\p{L}\p{N}]+/gu) ?? [];
}
