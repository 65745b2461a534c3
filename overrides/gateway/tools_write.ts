import { defineTool } from "../define.ts";
import { toolCall } from "./call.ts";

export default defineTool({
  description: "Call a write tool from tools_search, e.g. tags_update {id,name}",
  risk: "destructive",
  listed: true,
  openWorld: true,
  input: toolCall,
  run: ({ name, arguments: args }, context) => context.catalogue.run(name, args, context),
});
