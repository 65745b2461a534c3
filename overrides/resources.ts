import { manifest } from "../generated/manifest.ts";
import { viewResources } from "../src/mcp/views.ts";
import type { HomeboxResource } from "./context.ts";

export const resources: HomeboxResource[] = [
  {
    uri: "homebox://tree",
    name: "tree",
    description: "Every place, nested, with the number of items in it at any depth.",
    mimeType: "text/plain",
    read: async (context) => (await import("./items/branches.ts")).treeResource(context),
  },
  {
    uri: "homebox://tags",
    name: "tags",
    description: "Every tag, nested, with the number of items that carry it or a tag below it.",
    mimeType: "text/plain",
    read: async (context) => (await import("./items/branches.ts")).tagsResource(context),
  },
  ...viewResources(manifest),
];
