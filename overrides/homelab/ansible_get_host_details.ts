import { z } from "zod";
import { hostDetails } from "../../src/homelab/ansible/ansible.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get an Ansible host's groups and variables, inherited ones too. Secrets are hidden.",
  risk: "read",
  input: z.object({ hostname: z.string() }),
  run: ({ hostname }, context) => hostDetails(context, hostname),
});
