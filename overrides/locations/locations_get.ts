import { z } from "zod";
import { defineTool } from "../define.ts";
import { reference } from "../shared/arguments.ts";
import { recordOf, summaryOf } from "../shared/records.ts";
import { answerFromMirror, childrenByName } from "../shared/tree.ts";

export default defineTool({
  description: "A place's record as JSON, with the places (children) and items directly inside it.",
  risk: "read",
  input: z.object({ id: reference }),
  run: ({ id }, context) =>
    answerFromMirror(context, async (snapshot) => {
      const { inventory } = await context.workspace();
      const place = await inventory.live(snapshot.resolve(id, "place"));
      const inside = childrenByName(place.id, snapshot);
      return {
        ...recordOf(place, snapshot),
        children: inside.filter((thing) => thing.isPlace).map((thing) => summaryOf(thing, snapshot)),
        items: inside.filter((thing) => !thing.isPlace).map((thing) => summaryOf(thing, snapshot)),
      };
    }),
});
