import { z } from "zod";
import { ping } from "../../src/homelab/home-assistant/states.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Check that Home Assistant answers, and give its version.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => ping(context),
});
