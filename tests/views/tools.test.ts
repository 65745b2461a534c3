import fc from "fast-check";
import { expect, test } from "vitest";
import { UploadParts } from "../../src/attachments/upload-parts.ts";
import { session } from "../support/session.ts";

const part = { key: "k", name: "note.txt", size: 2, offset: 0, data: btoa("hi") };

test("every view that a tool names is a page that needs nothing else", async () => {
  const { client } = await session({}, {}, { transport: "stdio" });
  expect(client.getServerCapabilities().extensions).toHaveProperty(["io.modelcontextprotocol/ui"]);
  const uris = (await client.listTools()).tools.flatMap(({ _meta }) => _meta?.ui.resourceUri ?? []);
  expect(uris).toEqual(expect.arrayContaining(["ui://homebox/gallery", "ui://homebox/add-files"]));
  for (const uri of uris) {
    const [{ mimeType, text }] = (await client.readResource({ uri })).contents;
    expect(mimeType).toBe("text/html;profile=mcp-app");
    expect(text).toMatch(/^<!doctype html>/);
    expect(text).not.toMatch(/<script[^>]* src=|<link /);
  }
});

test("the views' tools are kept from the model", async () => {
  const { client, text } = await session();
  const own = (await client.listTools()).tools.filter(({ name }) => name.startsWith("view_"));
  expect(new Set(own.map(({ _meta }) => _meta.ui.visibility.join()))).toEqual(new Set(["app"]));
  expect(await text("tools_search")).not.toContain("view_");
  expect(await text("tools_search", { q: "view picture" })).not.toContain("view_");
});

test("a read-only connection cannot upload", async () => {
  const { client, call, writes } = await session({}, { READONLY: "Y" });
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("view_upload");
  expect((await call("view_upload", part)).text).toContain("this connection is read-only");
  expect(writes()).toEqual([]);
});

test("a file that is too large is refused at its first part, and one that overruns its size too", async () => {
  const { call } = await session();
  expect((await call("view_upload", { ...part, size: 51 * 2 ** 20 })).text).toContain("the limit is 50 MB");
  expect((await call("view_upload", { ...part, size: 1 })).text).toContain("do not add up");
});

test("a file is finished once and whole, whichever parts come twice or early", async () => {
  const offsets = fc.array(fc.nat(40), { maxLength: 20 });
  const property = fc.asyncProperty(fc.uint8Array({ maxLength: 40 }), offsets, async (given, strays) => {
    const file = Buffer.from(given);
    const parts = new UploadParts();
    const finished = [];
    const send = (offset: number) =>
      parts.add(
        "key",
        { name: "a", size: file.length, offset, bytes: file.subarray(offset, offset + 3) },
        async ({ bytes }) => finished.push(bytes),
      );
    let progress = await send(0);
    for (const offset of strays) progress = await send(offset);
    while (!progress.outcome) progress = await send(progress.received);
    expect(await send(0)).toEqual({ received: file.length, outcome: 1 });
    expect(finished).toEqual([file]);
  });
  await fc.assert(property, { seed: 1 });
});
