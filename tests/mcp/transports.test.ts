import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Failure } from "../../src/base/failure.ts";
import { builtEntry } from "../support/build.ts";
import { newClient, transportTo } from "../support/client.ts";
import { startBuilt } from "../support/server.ts";
import { eventually } from "../support/waiting.ts";
import { serveAndConnect, tool, WAYS } from "./fixture.ts";

describe.each(["stdio", "http"])("the built server over %s", (transport) => {
  test.each(["sdk 1", "old", "current"])("answers a question from the %s client", async (era) => {
    const old = era === "sdk 1";
    const client = old ? new OldClient({ name: "test", version: "1" }) : newClient(era);
    if (transport === "stdio") {
      const command = { command: process.execPath, args: [await builtEntry(), "--demo"], stderr: "ignore" };
      await client.connect(old ? new OldStdio(command) : new StdioClientTransport(command));
    } else {
      const server = await startBuilt({ MCP_TRANSPORT: "http" }, ["--demo"]);
      onTestFinished(server.close);
      await client.connect(old ? new OldHttp(new URL(server.url)) : transportTo(server));
    }
    onTestFinished(() => client.close());
    expect(client.getServerVersion().name).toBe("homebox-mcp");
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("tools_write");
    const { content, isError } = await client.callTool({ name: "items_search", arguments: { where: "in:Garage" } });
    expect(isError).toBeFalsy();
    expect(content[0].text).toMatch(/^\d{3}-\d{3} .*Garage/m);
  });
});

describe.each(WAYS)("over $transport in the $era era", (way) => {
  test("progress arrives thinned out and rising", async () => {
    const count = async (_, { progress }) => {
      for (const stage of ["Reading", "Writing"]) {
        for (let done = 0; done <= 10_000; done++) progress(done, 10_000, stage);
        await sleep(250);
      }
      return "counted";
    };
    const { client } = await serveAndConnect([tool("count", count)], {}, way);
    const seen = [];
    const result = await client.callTool({ name: "count" }, { onprogress: (report) => seen.push(report) });
    expect(result.content[0].text).toBe("counted");
    expect(seen.length).toBeLessThan(10);
    expect(seen[0]).toMatchObject({ progress: 0, total: 10_000, message: "Reading" });
    expect(seen.at(-1).progress).toBeGreaterThan(10_000);
  });

  test.each([{}, { onprogress() {} }])("cancelling reaches the tool (%o)", async (options) => {
    let signal: AbortSignal;
    const wait = async (_, context) => {
      signal = context.signal;
      context.progress(0, 1, "Waiting");
      await once(signal, "abort");
      signal.throwIfAborted();
    };
    const { client, text, stderr } = await serveAndConnect([tool("wait", wait), tool("next")], {}, way);
    const cancel = new AbortController();
    const call = client.callTool({ name: "wait" }, { ...options, signal: cancel.signal });
    await eventually(() => expect(signal).toBeDefined());
    cancel.abort();
    await expect(call).rejects.toThrow();
    await eventually(() => expect(stderr()).toContain("tool wait cancelled"));
    expect(stderr()).not.toContain("unexpected");
    expect(await text("next")).toBe("done");
  });

  test("the client hears when tools come and go", async () => {
    const { app, client, call } = await serveAndConnect([], {}, way);
    const heard = vi.fn();
    client.setNotificationHandler("notifications/tools/list_changed", heard);
    if (way.era === "current") await client.listen({ toolsListChanged: true });
    const provide = async (tools) => {
      heard.mockClear();
      // The old HTTP client opens its stream for notifications in the background.
      await eventually(() => {
        app.definition.catalogue.provide("fixture", tools);
        expect(heard).toHaveBeenCalled();
      });
      return (await client.listTools()).tools.map(({ name }) => name);
    };
    expect(await provide([tool("fresh", undefined, { listed: true })])).toContain("fresh");
    expect((await call("tools_search", { q: "fresh fixture" })).text).toContain("fresh: ");
    expect(await provide([])).not.toContain("fresh");
    expect((await call("fresh")).isError).toBe(true);
  });

  test("resources and prompts are served, and their faults explained", async () => {
    const resource = (uri, read) => ({ uri, name: uri, description: "A fixture.", mimeType: "text/plain", read });
    const { app, client } = await serveAndConnect([], {}, way);
    app.definition.resources.push(
      resource("test://fine", async () => "text"),
      resource("test://down", () => Promise.reject(new Failure("It is down."))),
    );
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toContain("test://fine");
    expect((await client.readResource({ uri: "test://fine" })).contents[0].text).toBe("text");
    await expect(client.readResource({ uri: "test://down" })).rejects.toThrow("It is down.");
    await expect(client.readResource({ uri: "test://none" })).rejects.toThrow(/not found/i);
    for (const { name, arguments: declared = [] } of (await client.listPrompts()).prompts) {
      const args = Object.fromEntries(declared.map((argument) => [argument.name, "Garage"]));
      expect((await client.getPrompt({ name, arguments: args })).messages[0].content.text).not.toContain("undefined");
    }
    await expect(client.getPrompt({ name: "none" })).rejects.toThrow("Unknown prompt");
  });
});
