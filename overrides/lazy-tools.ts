import { manifest } from "../generated/manifest.ts";
import { lazyTool, type ToolImport } from "../src/mcp/definition.ts";
import type { Tool } from "../src/mcp/tool.ts";

/** The hand-written tools of one area of generated/handlers.ts. None of their files is loaded yet. */
export function lazyTools<Context>(area: Record<string, ToolImport<Context>>): Tool<Context>[] {
  return manifest.flatMap((listing) => {
    const load = area[listing.name];
    return load ? [lazyTool(listing, load)] : [];
  });
}
