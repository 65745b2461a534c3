import { z } from "zod";
import { reloadHosts } from "../../src/homelab/hosts.ts";
import { KINDS } from "../../src/homelab/kinds.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Read the Ansible inventory again, and name the docker hosts.",
  risk: "read",
  input: z.object({}),
  run: (_args, { lab }) => reloadHosts(lab, [KINDS.docker, KINDS.podman]),
});
