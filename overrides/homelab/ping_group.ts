import { z } from "zod";
import { pingGroup } from "../../src/homelab/ping.ts";
import { pingOptions } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Ping every host in an Ansible group at once.",
  risk: "read",
  input: z.object({ group: z.string(), ...pingOptions }),
  run: ({ group, count = 2, timeout = 3 }, context) => pingGroup(context, group, { count, timeout }),
});
