import { Failure } from "../../base/failure.ts";
import type { Server } from "./server.ts";

const SERVER_NAME = "homebox";

export interface Snippet {
  text: string;
  /** What to do with the text. */
  advice: string;
}

export interface McpClient {
  /** `asked` names the secrets that were left out. */
  snippet(server: Server, asked: string[]): Snippet;
  /** For a client that asks for a secret itself: the text that makes it do so. */
  prompt?(variable: string): string;
}

export const clients: Record<string, McpClient> = {
  "claude-desktop": {
    snippet(server) {
      if ("command" in server) {
        return {
          text: json({ mcpServers: { [SERVER_NAME]: server } }),
          advice:
            "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then quit and reopen Claude.",
        };
      }
      if (server.url.startsWith("https:") && !server.headers) {
        return { text: server.url, advice: "Add this address under Settings > Connectors, as a custom connector." };
      }
      throw new Failure(
        "Claude Desktop reaches an HTTP server only at a public HTTPS address with OAuth (docs/remote.md). " +
          "Otherwise let it start its own: install the bundle, or run this with MCP_TRANSPORT=stdio.",
      );
    },
  },
  "claude-code": {
    snippet(server) {
      // `--env` and `--header` take any number of values, so another option must stand between them and the name.
      const named = (transport: string): string[] => ["--transport", transport, "--scope", "user", SERVER_NAME];
      const words =
        "command" in server
          ? [...options("--env", server.env, "="), ...named("stdio"), "--", server.command, ...server.args]
          : [...options("--header", server.headers, ": "), ...named("http"), server.url];
      return {
        text: `claude mcp add ${words.map(shellWord).join(" ")}`,
        advice: `Run this in ${process.platform === "win32" ? "PowerShell" : "a terminal"}.`,
      };
    },
  },
  cursor: {
    snippet: (server) => ({
      text: json({ mcpServers: { [SERVER_NAME]: server } }),
      advice: "Add this to ~/.cursor/mcp.json.",
    }),
  },
  vscode: {
    prompt: (variable) => `\${input:${variable}}`,
    snippet: (server, asked) => ({
      text: json({
        servers: { [SERVER_NAME]: { type: "command" in server ? "stdio" : "http", ...server } },
        inputs: asked.map((id) => ({ type: "promptString", id, description: id, password: true })),
      }),
      advice: 'Add this to the file that the command "MCP: Open User Configuration" opens.',
    }),
  },
  codex: {
    snippet(server) {
      const table = `mcp_servers.${SERVER_NAME}`;
      const tables =
        "command" in server
          ? [tomlTable(table, { command: server.command, args: server.args }), tomlTable(`${table}.env`, server.env)]
          : [tomlTable(table, { url: server.url }), tomlTable(`${table}.http_headers`, server.headers)];
      return { text: tables.filter(Boolean).join("\n\n"), advice: "Add this to ~/.codex/config.toml." };
    },
  },
};

function json(value: object): string {
  return JSON.stringify(value, null, 2);
}

function options(option: string, pairs: Record<string, string> = {}, separator: string): string[] {
  return Object.entries(pairs).flatMap((pair) => [option, pair.join(separator)]);
}

function shellWord(word: string): string {
  // PowerShell takes curly quotes for straight ones, and a bare `--` for its own.
  if (process.platform === "win32") return /^(--)?\w+$/.test(word) ? word : `'${word.replace(/['‘-‛]/g, "$&$&")}'`;
  return /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** JSON's strings and lists are TOML's too, once DEL is escaped. */
function tomlTable(name: string, pairs: Record<string, string | string[]> = {}): string {
  const lines = Object.entries(pairs).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return lines.length > 0 ? [`[${name}]`, ...lines].join("\n").replaceAll("\x7f", "\\u007f") : "";
}
