import { z } from "zod";
import { listHosts } from "../../src/homelab/docker/docker.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List every Docker and Podman host, with the names of its running and stopped containers.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listHosts(context),
});
