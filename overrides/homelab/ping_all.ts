import { z } from "zod";
import { pingAll } from "../../src/homelab/ping.ts";
import { pingOptions } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Ping every configured host at once, the unreachable first.",
  risk: "read",
  input: z.object(pingOptions),
  run: ({ count = 2, timeout = 3 }, context) => pingAll(context, { count, timeout }),
});
