/** Prints generated/manifest.ts from the hand-written tools' files. */

import { toListing } from "../src/mcp/listing.ts";
import type { ToolListing } from "../src/mcp/tool.ts";
import { render } from "./templates.ts";
import { findToolFiles } from "./tool-files.ts";

const listings: ToolListing[] = [];
for (const { area, name } of findToolFiles()) {
  const path = `overrides/${area}/${name}.ts`;
  const { default: definition } = await import(`../${path}`);
  if (!definition) throw new Error(`${path} is named like a tool, so it must export defineTool({…}) as its default.`);
  if (listings.some((other) => other.name === name)) throw new Error(`${path} is the second tool named ${name}.`);
  listings.push(toListing(name, definition));
}
process.stdout.write(render("manifest.ts", { listings }));
