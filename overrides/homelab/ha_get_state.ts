import { z } from "zod";
import { getState } from "../../src/homelab/home-assistant/states.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get the state and attributes of one Home Assistant entity.",
  risk: "read",
  input: z.object({ entity_id: z.string().max(255).describe("Such as light.kitchen") }),
  run: ({ entity_id }, context) => getState(context, entity_id),
});
