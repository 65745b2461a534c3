// "I used four AA batteries." Takes them off the stock, and says when it is time to buy more. It can be undone.
import { defineTool, Failure } from "homebox-mcp";

export default defineTool({
  name: "use_up",
  description: "Record that some of a supply was used, such as batteries or filters, and say whether to buy more.",
  inputSchema: {
    type: "object",
    properties: {
      supply: { type: "string", description: "Its name, or words from it" },
      amount: { type: "number", exclusiveMinimum: 0, default: 1 },
    },
    required: ["supply"],
  },
  async handler(args, { inventory, changes }) {
    const [supply, amount] = [String(args.supply), Number(args.amount)];
    const matches = await inventory.search(supply);
    const named = matches.filter(
      ({ name, assetId }) => name.toLowerCase() === supply.toLowerCase() || assetId === supply,
    );
    const [item, ...others] = named.length > 0 ? named : matches;
    if (!item) throw new Failure(`Nothing matches "${supply}".`);
    if (others.length > 0)
      throw new Failure(["Which one?", ...matches.slice(0, 10).map(({ label }) => label)].join("\n"));
    if (amount > item.quantity) throw new Failure(`${item.name}: there are only ${item.quantity}.`);

    await changes.edit({ ids: [item.id], adjustQuantity: -amount });
    const { label, quantity, minStock = 0 } = await inventory.get(item.id);
    return `${label} | ${quantity} left.${quantity === 0 || quantity < minStock ? " Time to buy more." : ""}`;
  },
});
