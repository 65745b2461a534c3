import { z } from "zod";
import { listHosts } from "../../src/homelab/ansible/ansible.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the Ansible inventory's hosts, with address and groups.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listHosts(context),
});
