import { z } from "zod";
import { pingHost } from "../../src/homelab/ping.ts";
import { pingOptions } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Ping one configured host, to see whether it is reachable and how fast.",
  risk: "read",
  input: z.object({ hostname: z.string().describe("From ping_list_hosts"), ...pingOptions }),
  run: ({ hostname, count = 4, timeout = 5 }, context) => pingHost(context, hostname, { count, timeout }),
});
