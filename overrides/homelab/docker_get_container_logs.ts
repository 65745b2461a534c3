import { z } from "zod";
import { containerLogs } from "../../src/homelab/docker/docker.ts";
import { containerName, hostName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get the last lines of a Docker or Podman container's log.",
  risk: "read",
  input: z.object({
    hostname: hostName.optional(),
    container: containerName,
    tail: z.int().min(1).max(5000).optional().describe("Lines. Default 100"),
  }),
  run: ({ hostname, container, tail = 100 }, context) => containerLogs(context, hostname, container, tail),
});
