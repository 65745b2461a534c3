import { z } from "zod";
import { status } from "../../src/homelab/ups/ups.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get every UPS's power status: on mains or battery, charge, runtime and load.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => status(context),
});
