// MCP Apps: a tool may name a page, which a host that knows the extension shows beside the tool's reply.
import type { Resource, ToolListing } from "./tool.ts";

const MIME_TYPE = "text/html;profile=mcp-app";

export const VIEWS_EXTENSION = { "io.modelcontextprotocol/ui": { mimeTypes: [MIME_TYPE] } };

/** A tool's `_meta`. Every client gets it, since some hosts show views without declaring the extension. */
export function viewMeta({ view, appOnly }: ToolListing): Record<string, unknown> | undefined {
  if (appOnly) return { ui: { visibility: ["app"] } };
  // Older hosts read the flat key.
  return view ? { ui: { resourceUri: uriOf(view) }, "ui/resourceUri": uriOf(view) } : undefined;
}

/** The pages that these tools name. A page holds no data, and is read from disk only when a host asks for it. */
export function viewResources(tools: readonly ToolListing[]): Resource<unknown>[] {
  return tools.flatMap(({ name, view }) => {
    if (!view) return [];
    const description = `The page that a chat shows for ${name}.`;
    return { uri: uriOf(view), name: view, description, mimeType: MIME_TYPE, read: () => pageOf(view) };
  });
}

function uriOf(view: string): string {
  return `ui://homebox/${view}`;
}

async function pageOf(view: string): Promise<string> {
  const { htmlPage } = await import("../base/html.ts");
  const { pageBundle } = await import("../base/package-files.ts");
  return htmlPage({ title: "Homebox", body: "<body>", ...(await pageBundle(view)) }).html;
}
