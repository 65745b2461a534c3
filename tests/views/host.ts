// A chat that shows views, as strict as real ones: the default content policy, a frame with no origin, and a tool
// result that has only its content.
import { fileURLToPath } from "node:url";
import type { Client } from "@modelcontextprotocol/client";
import { build } from "esbuild";
import type { Browser } from "playwright-core";

/** What the specification tells hosts to apply to a view that declares nothing. */
const DEFAULT_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
/** The browser never sends a request here: the test answers in its place. */
const VIEW_URL = "http://view.localhost/";

type Call = { name: string; arguments?: Record<string, unknown> };

export interface ViewOptions {
  theme?: "light" | "dark";
  /** A phone's is 360, and also gives the page a touch screen. */
  width?: number;
  /** Stands between the view and the server, to lose or hold a call. */
  intercept?(call: Call, send: () => Promise<unknown>): Promise<unknown>;
}

let hostScript: Promise<string> | undefined;

async function bundleHost() {
  const entryPoints = [fileURLToPath(new URL("host-page.ts", import.meta.url))];
  return (await build({ entryPoints, bundle: true, minify: true, write: false })).outputFiles[0].text;
}

/** Calls a tool as the model would, and shows its view. `view` finds things in the frame. */
export async function openView(
  browser: Browser,
  client: Client,
  name: string,
  args: Record<string, unknown>,
  { theme = "light", width = 760, intercept = (_call, send) => send() }: ViewOptions = {},
) {
  hostScript ??= bundleHost();
  const { tools } = await client.listTools();
  const uri = tools.find((tool) => tool.name === name)._meta.ui.resourceUri;
  const [{ text: html }] = (await client.readResource({ uri })).contents;
  const { content, isError } = await client.callTool({ name, arguments: args });

  const page = await browser.newPage({ viewport: { width, height: 720 }, hasTouch: width < 500 });
  const seen = {
    calls: [] as (Call & { replyCharacters: number })[],
    links: [] as string[],
    toldModel: [] as string[],
    /** Uncaught errors, and what the content policy blocked. */
    errors: [] as string[],
  };
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
  const headers = { "content-type": "text/html", "content-security-policy": DEFAULT_POLICY };
  await page.route("**", (route) =>
    route.request().url() === VIEW_URL ? route.fulfill({ headers, body: html }) : route.abort(),
  );
  await page.exposeFunction("record", (kind, value) => {
    seen[kind].push(value);
    return {};
  });
  await page.exposeFunction("callTool", (call: Call) => {
    // AppBridge would forward any call, but hosts allow only listed tools that views may see.
    const tool = tools.find((listed) => listed.name === call.name);
    if (!tool || tool._meta?.ui?.visibility?.includes("app") === false)
      throw new Error(`${call.name} is not for views.`);
    return intercept(call, async () => {
      const result = await client.callTool({ name: call.name, arguments: call.arguments });
      seen.calls.push({ ...call, replyCharacters: JSON.stringify(result).length });
      return result;
    });
  });
  await page.addScriptTag({ content: await hostScript });

  const hostContext = { theme, displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] };
  const shownAt = performance.now();
  await page.evaluate((call) => window.showView(call), {
    url: VIEW_URL,
    args,
    result: { content, isError },
    hostContext,
  });
  const changeContext = (change: object) => page.evaluate((given) => window.changeContext(given), change);
  return { page, view: page.frameLocator("iframe"), content, shownAt, changeContext, ...seen };
}
