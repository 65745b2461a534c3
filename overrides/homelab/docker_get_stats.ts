import { z } from "zod";
import { stats } from "../../src/homelab/docker/docker.ts";
import { hostName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get the CPU, memory and network use of each running container on a Docker or Podman host.",
  risk: "read",
  input: z.object({ hostname: hostName.optional() }),
  run: ({ hostname }, context) => stats(context, hostname),
});
