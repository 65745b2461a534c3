// "What goes in the camper van?" Lists what has a tag by where it is now, for one walk through the house.
import { defineTool, type Item } from "homebox-mcp";
import { z } from "zod";

export default defineTool({
  name: "packing_list",
  description: "What to pack for a trip or activity: everything with a tag, grouped by where to fetch it from.",
  readOnly: true,
  inputSchema: {
    tag: z.string().describe("Such as Camping"),
    packedIn: z.string().optional().describe("The van, bag or box. What is already in it is left out"),
  },
  async handler({ tag, packedIn }, { inventory }) {
    const wanted = await inventory.select(`tag:${JSON.stringify(tag)}`);
    const packed = packedIn ? await inventory.select(`in:${(await inventory.get(packedIn)).id}`) : [];
    const packedIds = new Set(packed.map(({ id }) => id));
    const missing = wanted.filter(({ id }) => !packedIds.has(id));

    const stops = new Map<string, Item[]>();
    for (const item of missing) {
      const stop = item.lentTo ? `Lent to ${item.lentTo}` : item.path || "No place";
      stops.set(stop, [...(stops.get(stop) ?? []), item]);
    }
    const lines = [...stops]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([stop, items]) => `${stop}: ${items.map(describe).join(", ")}`);
    return [`${missing.length} of ${wanted.length} still to pack.`, ...lines].join("\n");
  },
});

function describe({ name, quantity }: Item): string {
  return quantity === 1 ? name : `${quantity} × ${name}`;
}
