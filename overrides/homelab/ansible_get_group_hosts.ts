import { z } from "zod";
import { groupHosts } from "../../src/homelab/ansible/ansible.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the hosts in an Ansible group and its child groups.",
  risk: "read",
  input: z.object({ group_name: z.string() }),
  run: ({ group_name }, context) => groupHosts(context, group_name),
});
