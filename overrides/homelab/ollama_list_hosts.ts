import { z } from "zod";
import { listHosts } from "../../src/homelab/ollama.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the Ollama hosts, each with its version and number of models.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listHosts(context),
});
