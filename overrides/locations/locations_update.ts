import { z } from "zod";
import { defineTool } from "../define.ts";
import { updateEntity } from "../raw/entity-writes.ts";

export default defineTool({
  description: "Rename, describe or move a place, and keep the rest. A null parentId moves it to the top level.",
  risk: "destructive",
  input: z.object({
    id: z.string(),
    name: z.string().optional(),
    description: z.string().optional(),
    parentId: z.string().nullable().optional(),
  }),
  run: (args, context) => updateEntity(args, context, "place"),
});
