import { z } from "zod";
import { defineTool } from "../define.ts";
import { deleteEntity } from "../raw/entity-writes.ts";
import { confirm } from "../shared/arguments.ts";

export default defineTool({
  description: "Delete a place. Its contents move up a level, or to moveContentsTo. Previews first.",
  risk: "destructive",
  input: z.object({ id: z.string().optional(), moveContentsTo: z.string().optional(), confirm }),
  run: (args, context) => deleteEntity(args, context, "place"),
});
