import { z } from "zod";
import { clip } from "../../src/base/text.ts";
import { KEYS } from "../../src/inventory/fields.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { fieldValue, type Thing } from "../../src/inventory/thing.ts";
import type { Item } from "../../src/views/data.ts";
import { picturesOf } from "../attachments/attachment-blocks.ts";
import { defineTool } from "../define.ts";
import { findThing } from "../shared/find.ts";
import { cardOf } from "./cards.ts";

const MAX_FACTS = 40;
const MAX_PICTURES = 100;
const MAX_VALUE_CHARACTERS = 400;
const MAX_LABEL_CHARACTERS = 80;

/** The name is the heading, the link has the id, and `warranty` says when it is for life. */
const SAID_ELSEWHERE = ["name", "id", "lifetimeWarranty"];
const FACT_KEYS = KEYS.filter(
  ({ name, property, setAs }) => name === "tag" || (property && setAs && !SAID_ELSEWHERE.includes(name)),
);

export default defineTool({
  description: "For views only: one thing's facts.",
  risk: "read",
  appOnly: true,
  input: z.object({ id: z.string() }),
  async run({ id }, context) {
    const { inventory, homebox } = await context.workspace();
    const thing = await inventory.live(await findThing(id, context));
    const { snapshot, currency } = inventory;
    const facts = factsOf(thing, snapshot, currency).filter(([, value]) => value !== "");
    return JSON.stringify({
      ...cardOf(thing, snapshot, currency),
      facts: facts
        .slice(0, MAX_FACTS)
        .map(([label, value]) => [clip(label, MAX_LABEL_CHARACTERS), clip(value, MAX_VALUE_CHARACTERS)]),
      pictures: picturesOf(thing)
        .slice(0, MAX_PICTURES)
        .map((file) => ({ id: file.id, title: clip(file.title, MAX_LABEL_CHARACTERS) })),
      link: homebox.pageOf(thing),
    } satisfies Item);
  },
});

/** What the owner has recorded: Homebox's own fields, the tags, and the custom fields. */
function factsOf(thing: Thing, snapshot: Snapshot, currency: string): Item["facts"] {
  const own = FACT_KEYS.filter(
    (key) => key.has(thing, snapshot) && !(key.name === "quantity" && thing.quantity === 1),
  ).map(({ name, type, display }): [string, string] => [
    labelOf(name),
    type === "money" ? `${display(thing, snapshot)} ${currency}` : display(thing, snapshot),
  ]);
  return [...own, ...thing.fields.map((field): [string, string] => [field.name, String(fieldValue(field))])];
}

/** `soldTo` is "Sold to". */
function labelOf(key: string): string {
  const words = key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}
