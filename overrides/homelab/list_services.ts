import { z } from "zod";
import { listServices } from "../../src/homelab/services.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the home lab's web services whose health can be checked.",
  group: "services",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listServices(context),
});
