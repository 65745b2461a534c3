import type { McpbManifestAny } from "@anthropic-ai/mcpb";
import about from "../../package.json" with { type: "json" };

/**
 * The settings form, by the variable that each field sets. Every optional field needs a default:
 * without one, a field left blank reaches the server as the text of its placeholder.
 */
export const FORM = {
  HOMEBOX_URL: {
    type: "string",
    title: "Homebox address",
    description: "Where Homebox opens in your browser, such as http://192.168.1.20:7745",
    required: true,
  },
  HOMEBOX_API_KEY: {
    type: "string",
    title: "API key",
    description: "Make one in Homebox, under Profile",
    required: true,
    sensitive: true,
  },
  READONLY: {
    type: "boolean",
    title: "Read only",
    description: "Turn this off to let Claude add, change and remove things, and switch Home Assistant's devices",
    default: true,
  },
  HOMEBOX_COLLECTION: {
    type: "string",
    title: "Collection",
    description: "Leave blank for your default one",
    default: "",
  },
  HOMEBOX_WEB_URL: {
    type: "string",
    title: "Address for labels and links",
    description: "Only if your phone reaches Homebox at another address than the one above",
    default: "",
  },
  HOMEBOX_MCP_FILE_ROOTS: {
    type: "directory",
    title: "Folder for photos, receipts and spreadsheets",
    description: "The one folder from which Claude may attach or import files. Leave blank for a private inbox",
    default: "",
  },
  HA_URL: {
    type: "string",
    title: "Home Assistant address",
    description: "Only if Claude should see your devices too. For example, http://homeassistant.local:8123",
    default: "",
  },
  HA_TOKEN: {
    type: "string",
    title: "Home Assistant token",
    description: "Make a long-lived access token in Home Assistant, under Security in your profile",
    default: "",
    sensitive: true,
  },
  HOMEBOX_MCP_TOOLS_DIR: {
    type: "directory",
    title: "Folder for plug-ins",
    description: "Its scripts are run with your rights, and need Node.js installed. Leave blank for none",
    default: "",
  },
} as const;

const fields = Object.entries(FORM);

export const manifest: McpbManifestAny = {
  manifest_version: "0.3",
  name: about.name,
  display_name: "Homebox",
  version: about.version,
  description: about.description,
  author: { name: "The homebox-mcp authors" },
  license: about.license,
  keywords: about.keywords,
  compatibility: { runtimes: { node: about.engines.node } },
  tools_generated: true,
  prompts_generated: true,
  server: {
    type: "node",
    entry_point: about.bin["homebox-mcp"],
    mcp_config: {
      command: "node",
      args: [`\${__dirname}/${about.bin["homebox-mcp"]}`],
      env: Object.fromEntries(fields.map(([variable]) => [variable, `\${user_config.${variable.toLowerCase()}}`])),
    },
  },
  user_config: Object.fromEntries(fields.map(([variable, field]) => [variable.toLowerCase(), field])),
};
