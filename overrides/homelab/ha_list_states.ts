import { z } from "zod";
import { listStates } from "../../src/homelab/home-assistant/states.ts";
import { haDomain } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List Home Assistant entities, such as lights, switches and sensors, with their current states.",
  risk: "read",
  input: z.object({
    domain: haDomain.optional(),
    prefix: z.string().optional().describe("The start of the entity id, with or without its domain"),
    limit: z.int().min(1).max(1000).optional().describe("Default 100"),
  }),
  run: (args, context) => listStates(context, args),
});
