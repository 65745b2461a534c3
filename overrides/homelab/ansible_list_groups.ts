import { z } from "zod";
import { listGroups } from "../../src/homelab/ansible/ansible.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the Ansible inventory's groups.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listGroups(context),
});
