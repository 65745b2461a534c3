import { afterAll, onTestFinished } from "vitest";
import type { Env } from "../../src/base/env.ts";
import { type ConnectOptions, connect } from "./client.ts";
import { type HomeboxOptions, startHomebox } from "./homebox.ts";
import { startProxy } from "./proxy.ts";
import { changeIn, tokenIn } from "./records.ts";

export * from "./records.ts";

export type Session = Awaited<ReturnType<typeof openSession>>;

/** A Homebox, a proxy before it, and a client of a server that may write to it. */
export async function openSession(options: HomeboxOptions = {}, env: Env = {}, connectOptions?: ConnectOptions) {
  const homebox = await startHomebox(options);
  const proxy = await startProxy(homebox.url);
  const settings = { ...homebox.env, HOMEBOX_URL: proxy.url, READONLY: "N", ...env };
  const server = await connect(settings, connectOptions);
  const close = async () => {
    await server.close();
    await proxy.close();
    await homebox.close();
  };
  /** Calls a tool that previews, then confirms. */
  const confirmed = async (name: string, args: Record<string, unknown>) =>
    server.text(name, { confirm: tokenIn(await server.text(name, args)) });
  const undo = (reply: string) => server.text("changes_undo", { change: changeIn(reply) });
  const writes = () => proxy.requests.filter(({ method, path }) => method !== "GET" && !path.endsWith("/login"));
  return { ...server, homebox, proxy, settings, api: homebox.api, confirmed, undo, writes, close };
}

/** Closed when the test ends. */
export async function session(...args: Parameters<typeof openSession>) {
  const opened = await openSession(...args);
  onTestFinished(opened.close);
  return opened;
}

/** Closed when the file's tests end. */
export async function sharedSession(...args: Parameters<typeof openSession>) {
  const opened = await openSession(...args);
  afterAll(opened.close);
  return opened;
}
