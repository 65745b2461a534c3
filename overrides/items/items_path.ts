import { z } from "zod";
import { defineTool } from "../define.ts";
import { reference } from "../shared/arguments.ts";
import { answerFromMirror, nodeOf } from "../shared/tree.ts";

export default defineTool({
  description: "The places and containers that an item is in, outermost first, ending with the item.",
  risk: "read",
  input: z.object({ id: reference }),
  run: ({ id }, context) =>
    answerFromMirror(context, (snapshot) => {
      const thing = snapshot.resolve(id, "entity");
      return [thing, ...snapshot.ancestors(thing)].reverse().map(nodeOf);
    }),
});
