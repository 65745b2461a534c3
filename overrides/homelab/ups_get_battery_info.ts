import { z } from "zod";
import { batteryInfo } from "../../src/homelab/ups/ups.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get every UPS's battery charge, runtime, voltage and date.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => batteryInfo(context),
});
