import type { Command } from "../command.ts";

export const commands: Record<string, Command> = {
  serve: {
    summary: "Serve MCP over stdio, or HTTP with MCP_TRANSPORT=http (the default command)",
    load: () => import("./serve.ts"),
  },
  call: { usage: "<tool> [key=value…]", summary: "Run one tool and print its reply", load: () => import("./call.ts") },
  import: {
    usage: "<file> [key=value…]",
    summary: "Import a spreadsheet, after a preview",
    load: () => import("./import.ts"),
  },
  doctor: { summary: "Check the setup, and say how to fix what is wrong", load: () => import("./doctor.ts") },
  config: { usage: "<client>", summary: "Print the settings for an MCP client", load: () => import("./config.ts") },
  scout: { summary: "Look in SCOUT_ROOTS for scripts that could be tools", load: () => import("./scout.ts") },
  overlap: { summary: "Report tools that duplicate each other", load: () => import("./overlap.ts") },
};
