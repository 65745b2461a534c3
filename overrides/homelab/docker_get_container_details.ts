import { z } from "zod";
import { containerDetails } from "../../src/homelab/docker/docker.ts";
import { containerName, hostName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Inspect a Docker or Podman container: state, health, restarts, ports and mounts.",
  risk: "read",
  input: z.object({ hostname: hostName.optional(), container: containerName }),
  run: ({ hostname, container }, context) => containerDetails(context, hostname, container),
});
