import { z } from "zod";
import { queryHosts } from "../../src/homelab/ansible/ansible.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Find Ansible hosts by name pattern, or by a variable and its value.",
  risk: "read",
  input: z.object({
    pattern: z.string().max(255).optional().describe("May hold * and ?"),
    variable: z.string().optional(),
    value: z.string().optional(),
  }),
  run: (args, context) => queryHosts(context, args),
});
