import { z } from "zod";
import { withoutFieldPrefix } from "../../src/inventory/fields.ts";
import { fieldValues } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { compareText } from "../shared/columns.ts";
import { withCaveats } from "../shared/records.ts";

// Homebox's own endpoint reads only a field's text, so it gives [""] for a number or a yes/no.
export default defineTool({
  description: "The values that a custom field has. items_search with groupBy counts them too.",
  risk: "read",
  input: z.object({ field: z.string().describe("The field's name, from items_fields") }),
  async run({ field }, context) {
    const { snapshot, caveats } = await (await context.workspace()).inventory.view(context);
    const texts = snapshot.all.flatMap((thing) => fieldValues(thing, withoutFieldPrefix(field)).map(String));
    const values = [...new Set(texts)].filter(Boolean).sort(compareText);
    return cappedJson(withCaveats(values, caveats));
  },
});
