import { z } from "zod";
import { callService } from "../../src/homelab/home-assistant/actions.ts";
import { unlisted } from "../shared/arguments.ts";
import { haDomain } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description:
    "Call a Home Assistant service in an allowed domain, as to turn a light on or off. A whole area, device, floor or label is previewed first. It cannot be undone.",
  risk: "destructive",
  input: z.object({
    domain: haDomain.optional(),
    service: z.string().optional().describe("Such as turn_on"),
    target: z.record(z.string(), z.unknown()).optional().describe("entity_id, device_id or area_id"),
    entity_id: unlisted(z.string()),
    data: z.record(z.string(), z.unknown()).optional().describe("The service's fields"),
    return_response: z.boolean().optional().describe("For a service that returns data"),
    confirm: z.string().optional().describe("The token from a preview, alone"),
  }),
  run: (args, context) => callService(context, args),
});
