import { Failure } from "../../src/base/failure.ts";
import { defineTool } from "../define.ts";
import { toolCall } from "./call.ts";

export default defineTool({
  description: "Call a read tool from tools_search.",
  risk: "read",
  listed: true,
  openWorld: true,
  input: toolCall,
  async run({ name, arguments: args }, context) {
    const { catalogue, permissions } = context;
    if (catalogue.find(name, permissions).risk !== "read") {
      throw new Failure(`${name} is a write, and tools_read only reads. Call it with tools_write.`);
    }
    return catalogue.run(name, args, context);
  },
});
