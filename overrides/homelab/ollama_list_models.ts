import { z } from "zod";
import { listModels } from "../../src/homelab/ollama.ts";
import { hostName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the language models stored on an Ollama host.",
  risk: "read",
  input: z.object({ host: hostName.optional() }),
  run: ({ host }, context) => listModels(context, host),
});
