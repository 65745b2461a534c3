import { z } from "zod";
import { listContainers } from "../../src/homelab/docker/docker.ts";
import { hostName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List a Docker or Podman host's containers, stopped ones too, with image, state and ports.",
  risk: "read",
  input: z.object({ hostname: hostName.optional() }),
  run: ({ hostname }, context) => listContainers(context, hostname),
});
