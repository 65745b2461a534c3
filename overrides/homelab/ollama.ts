import { KINDS } from "../../src/homelab/kinds.ts";
import { arg } from "../../src/mcp/schema.ts";
import { type Declare, hostArgument as host, reloadTool, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/ollama.ts");

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "ollama", load);
  const tools = [
    tool({
      name: "ollama_list_hosts",
      description: "List the Ollama hosts, each with its version and number of models.",
      run: (code, context) => code.listHosts(context),
    }),
    tool({
      name: "ollama_list_models",
      description: "List the language models stored on an Ollama host.",
      input: { host },
      run: (code, context, args) => code.listModels(context, args.host),
    }),
    tool({
      name: "ollama_get_model_info",
      description: "Get an Ollama model's family, size, context length and capabilities.",
      input: { host, model_name: arg.string(undefined, { maxLength: 400 }) },
      required: ["model_name"],
      run: (code, context, args) => code.modelInfo(context, args.host, args.model_name),
    }),
    tool({
      name: "ollama_get_running_models",
      description: "List the models now loaded in memory on every Ollama host.",
      run: (code, context) => code.runningModels(context),
    }),
    reloadTool(lab, "ollama", KINDS.ollama),
  ];
  return { title: KINDS.ollama.title, tools, load };
};
