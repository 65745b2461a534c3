import { z } from "zod";
import { listHosts } from "../../src/homelab/ups/ups.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the NUT servers, and each one's UPS units.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listHosts(context),
});
