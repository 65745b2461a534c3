// The tools, resources and prompts that the conformance suite asks for by name.
import { setTimeout as sleep } from "node:timers/promises";
import type { ContentBlock } from "@modelcontextprotocol/server";
import type { Caller, HomeboxResource, HomeboxTool } from "../overrides/context.ts";
import { Failure } from "../src/base/failure.ts";
import type { ServerDefinition } from "../src/mcp/server.ts";
import type { Prompt } from "../src/mcp/tool.ts";

const description = "A fixture for the conformance suite.";
const data = "AAAA";
const image: ContentBlock = { type: "image", mimeType: "image/png", data };
const embedded: ContentBlock = {
  type: "resource",
  resource: { uri: "test://embedded", mimeType: "text/plain", text: "Embedded" },
};

function fixtureTool(name: string, run: HomeboxTool["run"]): HomeboxTool {
  return {
    name,
    description,
    group: "fixtures",
    risk: "read",
    listed: true,
    input: { type: "object", properties: {} },
    run,
  };
}

const tools = [
  fixtureTool("test_simple_text", async () => "This is a simple text response for testing."),
  fixtureTool("test_image_content", async () => [image]),
  fixtureTool("test_audio_content", async () => [{ type: "audio", mimeType: "audio/wav", data }]),
  fixtureTool("test_embedded_resource", async () => [embedded]),
  fixtureTool("test_multiple_content_types", async () => [{ type: "text", text: "Mixed" }, image, embedded]),
  fixtureTool("test_error_handling", () => Promise.reject(new Failure("This tool fails on purpose."))),
  fixtureTool("test_tool_with_progress", async (_, { progress }) => {
    for (const done of [0, 50, 100]) {
      progress(done, 100, "Working");
      await sleep(250);
    }
    return "Done";
  }),
];

const resources: HomeboxResource[] = [
  { uri: "test://static-text", name: "text", description, mimeType: "text/plain", read: async () => "Static text" },
];

const prompts: Prompt[] = [
  { name: "test_simple_prompt", description, text: () => "A simple prompt." },
  {
    name: "test_prompt_with_arguments",
    description,
    arguments: ["arg1", "arg2"].map((name) => ({ name, description, required: true })),
    text: ({ arg1, arg2 }) => `Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`,
  },
];

export function addFixtures(definition: ServerDefinition<Caller>): void {
  const trigger = fixtureTool("test_trigger_tool_change", async () => {
    definition.catalogue.provide("added", [fixtureTool("test_added", async () => "Added")]);
    return "Changed";
  });
  definition.catalogue.provide("fixtures", [...tools, trigger]);
  definition.resources = [...definition.resources, ...resources];
  definition.prompts = [...definition.prompts, ...prompts];
}
