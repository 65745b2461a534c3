import { z } from "zod";
import { runningModels } from "../../src/homelab/ollama.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the models now loaded in memory on every Ollama host.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => runningModels(context),
});
