// A view's line to the chat that shows it.
import {
  App,
  applyDocumentTheme,
  applyHostStyleVariables,
  type McpUiHostContext,
} from "@modelcontextprotocol/ext-apps";
import { messageOf } from "../base/failure.ts";
import { element, fill, problem } from "./dom.ts";
import "./theme.css";

type Args = Record<string, unknown>;
type Result = Awaited<ReturnType<App["callServerTool"]>>;

/** Attaching a large file to many things takes longer than the SDK's default of a minute. */
const MAX_CALL_MS = 10 * 60_000;

/** The server answered with an error, so sending the same call again at once will not help. */
export class ToolError extends Error {
  constructor(result: Result) {
    super(textOf(result).replace(/^Error: /, ""));
  }
}

export class Host {
  readonly app: App;
  /** The arguments of the model's call, as the model sent them. */
  readonly args: Args;
  /** The reply to that call. Hosts may strip all of it but the content. */
  readonly result: Result;

  constructor(app: App, args: Args, result: Result) {
    this.app = app;
    this.args = args;
    this.result = result;
  }

  /** Calls a tool, in the collection that the model's call was for. */
  async call(name: string, args: Args): Promise<Result> {
    const { collection } = this.args;
    const params = { name, arguments: collection ? { collection, ...args } : args };
    const result = await this.app.callServerTool(params, { timeout: MAX_CALL_MS });
    if (result.isError) throw new ToolError(result);
    return result;
  }

  async json<Data>(name: string, args: Args): Promise<Data> {
    return JSON.parse(textOf(await this.call(name, args)));
  }

  /** Replaces what the model was last told by this view. It reads it with the owner's next message. */
  async tellModel(text: string): Promise<boolean> {
    if (!this.app.getHostCapabilities()?.updateModelContext) return false;
    return this.app.updateModelContext({ content: [{ type: "text", text }] }).then(
      () => true,
      () => false,
    );
  }

  /** A button that opens an address. A frame cannot do that itself, so where the host will not, it shows the address. */
  linkButton(label: string, url: string): HTMLElement {
    const opener = element("button", { type: "button" }, label);
    opener.onclick = async () => {
      const { isError } = await this.app.openLink({ url }).catch(() => ({ isError: true }));
      if (isError) opener.replaceWith(element("p", {}, url));
    };
    return opener;
  }
}

export function textOf({ content }: Result): string {
  return content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}

/** The first picture of a reply, as the only kind of address that a view's content policy allows. */
export function pictureOf({ content }: Result): string | undefined {
  const block = content.find((candidate) => candidate.type === "image");
  return block && `data:${block.mimeType};base64,${block.data}`;
}

/** Connects to the host, and once the model's call has succeeded, has `show` fill the page. */
export async function startView(name: string, show: (host: Host, main: HTMLElement) => Promise<void>): Promise<void> {
  const main = element("main", { className: "stack" }, element("p", { className: "muted" }, "Loading…"));
  document.body.append(main);
  const app = new App({ name, version: "1" }, { availableDisplayModes: ["inline", "fullscreen"] });
  const input = new Promise<Args>((resolve) => {
    app.addEventListener("toolinput", (call) => resolve(call.arguments ?? {}));
  });
  const outcome = new Promise<Result>((resolve, reject) => {
    app.addEventListener("toolresult", resolve);
    app.addEventListener("toolcancelled", () => reject(new Error("The call was cancelled.")));
  });
  app.addEventListener("hostcontextchanged", follow);
  try {
    const connected = app.connect().then(() => follow(app.getHostContext() ?? {}));
    const [args, result] = await Promise.all([input, outcome, connected]);
    if (result.isError) throw new ToolError(result);
    await show(new Host(app, args, result), main);
  } catch (error) {
    fill(main, problem(messageOf(error)));
  }
}

function follow({ theme, styles, displayMode, safeAreaInsets: insets }: McpUiHostContext): void {
  const root = document.documentElement;
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (displayMode) root.dataset.display = displayMode;
  if (insets) {
    root.style.setProperty("--safe-area", `${insets.top}px ${insets.right}px ${insets.bottom}px ${insets.left}px`);
  }
}
