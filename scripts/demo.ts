// Asks the built server a few questions about its sample household, as an assistant would.
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const QUESTIONS: [question: string, tool: string, args: Record<string, unknown>][] = [
  ["What do we own, and where?", "inventory_overview", {}],
  ["Where are the passports?", "items_search", { q: "passport", limit: 3 }],
  ["Do we have a torch?", "items_search", { q: "torch", alternateNames: ["flashlight", "headlamp"], limit: 3 }],
  ["What is the garage worth?", "items_search", { where: "in:Garage", sort: "-price", limit: 3 }],
  ["Which valuables are not insured?", "items_search", { where: "price:>500 -is:insured", limit: 5 }],
  ["Do we own a harpsichord?", "items_search", { q: "harpsichord" }],
];

const entry = fileURLToPath(new URL("../dist/index.js", import.meta.url));
const client = new Client({ name: "demo", version: "1" });
await client.connect(
  new StdioClientTransport({ command: process.execPath, args: [entry, "--demo"], stderr: "ignore" }),
);
const { tools } = await client.listTools();
console.log(`Connected over stdio. Tools: ${tools.map((tool) => tool.name).join(", ")}`);

for (const [question, name, args] of QUESTIONS) {
  const started = performance.now();
  const { content, isError } = await client.callTool({ name, arguments: args });
  console.log(`\n${question}\n> ${name} ${JSON.stringify(args)} (${Math.round(performance.now() - started)} ms)`);
  for (const block of content) if (block.type === "text") console.log(block.text);
  if (isError) process.exitCode = 1;
}
await client.close();
