import { type Env, envFlag } from "../base/env.ts";
import { log } from "../base/log.ts";
import { explain } from "../mcp/errors.ts";
import { LocalLinks } from "../mcp/local-links.ts";
import type { Running } from "../mcp/running.ts";
import { type Pipes, serveOverStdio } from "../mcp/stdio.ts";
import { type App, createApp } from "./app.ts";

/** For a client that is slow to ask for the tool list. */
const WARM_UP_AFTER_MS = 500;

export interface Service extends Running {
  app: App;
  /** The endpoint, when serving over HTTP. */
  url?: string;
}

/** Serves over the transport that the settings name. `pipes` stand in for stdin and stdout. */
export async function startService(env: Env, pipes?: Pipes): Promise<Service> {
  const app = await createApp(env, "serve");
  const transport: Omit<Service, "app"> = await (app.settings.transport === "http"
    ? import("./serve-http.ts").then(({ serveHttp }) => serveHttp(app))
    : serveStdio(app, pipes)
  ).catch(async (error) => {
    await app.close();
    throw error;
  });
  const { name, version } = app.definition;
  const access = app.settings.permissions.write ? "read and write" : "read-only";
  log(`${name} ${version} serving on ${transport.url ?? "stdio"}, ${access}`);
  const cancelWarmUps = scheduleWarmUps(app);
  const closed = transport.closed.then(() => {
    cancelWarmUps();
    return app.close();
  });
  return { app, url: transport.url, closed, close: () => transport.close().then(() => closed) };
}

async function serveStdio(app: App, pipes: Pipes = { input: process.stdin, output: process.stdout }): Promise<Running> {
  const links = new LocalLinks(app.settings.links);
  const running = serveOverStdio(app.definition, app.caller(app.owner, links), pipes);
  return { ...running, closed: running.closed.then(() => links.close()) };
}

/** Loading a workspace keeps the thread busy for a while, so it waits until the caller's tool list has gone out. */
function scheduleWarmUps(app: App): () => void {
  const timers = new Set<NodeJS.Timeout>();
  const warmUp = (open: () => Promise<unknown>, afterMs: number): void => {
    const timer = setTimeout(() => {
      timers.delete(timer);
      open().catch((error) => log(`Homebox is not ready: ${explain(error)}`));
    }, afterMs);
    timers.add(timer);
  };
  const hasLogin = app.owner.connection.credentials !== undefined;
  if (hasLogin) warmUp(() => app.workspaces.get(app.owner), WARM_UP_AFTER_MS);
  if (hasLogin || envFlag(app.env, "MCP_OAUTH", false))
    app.definition.onListed = (caller) => warmUp(caller.workspace, 5);
  return () => timers.forEach(clearTimeout);
}
