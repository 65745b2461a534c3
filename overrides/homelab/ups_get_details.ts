import { z } from "zod";
import { details } from "../../src/homelab/ups/ups.ts";
import { hostName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get all that NUT reports of a UPS.",
  risk: "read",
  input: z.object({
    host: hostName.optional(),
    ups_name: z.string().max(255).optional().describe("Default: all on that host"),
  }),
  run: ({ host, ups_name }, context) => details(context, host, ups_name),
});
