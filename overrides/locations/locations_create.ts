import { z } from "zod";
import { defineTool } from "../define.ts";
import { createEntity } from "../raw/entity-writes.ts";

export default defineTool({
  description: "Create one place.",
  risk: "write",
  input: z.object({
    name: z.string(),
    description: z.string().optional(),
    parentId: z.string().optional(),
    entityTypeId: z.string().optional(),
  }),
  run: (args, context) => createEntity(args, context, "place"),
});
