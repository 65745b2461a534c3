import type { Env } from "../base/env.ts";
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
  const { name, version } = app.offer;
  const access = app.settings.permissions.write ? "read and write" : "read-only";
  log(`${name} ${version} serving on ${transport.url ?? "stdio"}, ${access}`);
  const cancelWarmUp = scheduleWarmUp(app);
  const closed = transport.closed.then(() => {
    cancelWarmUp();
    return app.close();
  });
  return { app, url: transport.url, closed, close: () => transport.close().then(() => closed) };
}

async function serveStdio(app: App, pipes: Pipes = { input: process.stdin, output: process.stdout }): Promise<Running> {
  const links = new LocalLinks(app.settings.links);
  const running = serveOverStdio(app.offer, app.caller(app.owner, links), pipes);
  return { ...running, closed: running.closed.then(() => links.close()) };
}

/** Loading the workspace keeps the thread busy for a while, so it waits until the tool list has gone out. */
function scheduleWarmUp(app: App): () => void {
  if (!app.owner.connection.credentials) return () => {};
  const warmUp = (): void => {
    app.offer.onListed = undefined;
    app.workspaces.get(app.owner).catch((error) => log(`Homebox is not ready: ${explain(error)}`));
  };
  let timer = setTimeout(warmUp, WARM_UP_AFTER_MS);
  app.offer.onListed = () => {
    clearTimeout(timer);
    timer = setTimeout(warmUp, 5);
  };
  return () => clearTimeout(timer);
}
