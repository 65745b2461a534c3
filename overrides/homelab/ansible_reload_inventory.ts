import { z } from "zod";
import { reload } from "../../src/homelab/ansible/ansible.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Read the Ansible inventory again.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => reload(context),
});
