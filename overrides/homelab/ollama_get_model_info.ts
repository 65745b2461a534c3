import { z } from "zod";
import { modelInfo } from "../../src/homelab/ollama.ts";
import { hostName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get an Ollama model's family, size, context length and capabilities.",
  risk: "read",
  input: z.object({ host: hostName.optional(), model_name: z.string().max(400) }),
  run: ({ host, model_name }, context) => modelInfo(context, host, model_name),
});
