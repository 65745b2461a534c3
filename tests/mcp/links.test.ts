import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { MAX_OPEN_LINKS } from "../../src/mcp/links.ts";
import { eventually } from "../support/waiting.ts";
import { serveAndConnect, tool } from "./fixture.ts";

/** Opens a link that answers with the size of what it is sent, and closes after a POST. */
const link = tool(
  "link",
  ({ ms = 60_000, idleMs }, { links }) =>
    links.open(
      async (request, close) => {
        if (request.method === "POST") close();
        return new Response(`${links.remote ? "remote" : "local"} ${(await request.arrayBuffer()).byteLength}`);
      },
      ms,
      { idleMs },
    ),
  { input: z.object({ ms: z.int().optional(), idleMs: z.int().optional() }) },
);

const textOf = async (url, init) => (await fetch(url, init)).text();
const isGone = (url) =>
  fetch(url).then(
    ({ status }) => status === 404,
    () => true,
  );

describe.each([
  ["stdio", "local"],
  ["http", "remote"],
])("a link over %s", (transport, kind) => {
  const start = (env) => serveAndConnect([link], { MCP_AUTH_TOKEN: "the-token", ...env }, { transport });

  test("needs no token, serves paths below it, takes a large upload, and closes", async () => {
    const { text } = await start({ MCP_HTTP_BODY_LIMIT_BYTES: "1000" });
    const url = await text("link");
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/links\/[\w-]{32}$/);
    expect(await textOf(`${url}/below/it`)).toBe(`${kind} 0`);
    expect(Object.fromEntries((await fetch(url)).headers)).toMatchObject({
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
    });
    expect((await fetch(`${url}x`)).status).toBe(404);
    const upload = { method: "POST", body: Buffer.alloc(3_000_000), headers: { origin: "null" } };
    expect(await textOf(url, upload)).toBe(`${kind} 3000000`);
    expect(await isGone(url)).toBe(true);
  });

  test("expires, and another can be opened afterwards", async () => {
    const { text } = await start();
    const url = await text("link", { ms: 50 });
    await vi.waitUntil(() => isGone(url));
    expect(await textOf(await text("link"))).toBe(`${kind} 0`);
  });

  test("ends when it is left idle, and at its time however much it is used", async () => {
    const { text } = await start();
    const [idle, used] = [await text("link", { idleMs: 1500 }), await text("link", { idleMs: 1500, ms: 3000 })];
    const openedAt = performance.now();
    await vi.waitUntil(() => isGone(used), { timeout: 20_000 });
    expect(performance.now() - openedAt).toBeGreaterThan(2000);
    expect(await isGone(idle)).toBe(true);
  });

  test("is one of a limited number", async () => {
    const { call, text } = await start();
    await Promise.all(Array.from({ length: MAX_OPEN_LINKS }, () => text("link")));
    expect((await call("link")).text).toContain("links are already open");
  });

  test("starts with the public address", async () => {
    const base = "https://example.com/box";
    const { text } = await start({ MCP_PUBLIC_URL: base, MCP_LINKS_URL: base });
    expect(await text("link")).toMatch(`${base}/links/`);
  });
});

test("over stdio, nothing listens once the last link has closed", async () => {
  const url = await (await serveAndConnect([link])).text("link");
  await textOf(url, { method: "POST" });
  await eventually(() => expect(fetch(url)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } }));
});
