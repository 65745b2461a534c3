import { once } from "node:events";
import { createServer } from "node:http";
import { StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { chromiumPath, launchBrowser } from "../support/browser.ts";
import { callsOf, newClient } from "../support/client.ts";
import { appFor, keyNames, startRemote } from "./fixture.ts";

test.skipIf(!chromiumPath)("a person signs in from a phone-sized browser, under a sub-path", async () => {
  const remote = await startRemote({}, { site: null, path: "/box", strip: "/box", homebox: { standIn: true } });
  const callback = createServer((_, response) => response.end("Connected"));
  await once(callback.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void callback.close().closeAllConnections());
  const app = appFor(`http://127.0.0.1:${callback.address().port}/callback`);
  app.clientMetadata.client_name = `An assistant with a ${"very".repeat(30)} long name`;
  const transport = () => new StreamableHTTPClientTransport(new URL(remote.endpoint), { authProvider: app });
  const first = transport();
  await expect(newClient("current").connect(first)).rejects.toThrow(UnauthorizedError);

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 740 }, isMobile: true });
  await page.goto(String(app.saved.authorizationUrl));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const formAddress = page.url();
  await page.getByLabel("Read and write").check();
  await page.getByLabel("Email").fill(remote.homebox.username);
  await page.getByLabel("Password").fill("mistyped");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").textContent()).toBe("The email or password is wrong.");
  await page.getByLabel("Password").fill(remote.homebox.password);
  await page.getByRole("button", { name: "Allow" }).dblclick();
  await page.getByText("Connected").waitFor();

  await first.finishAuth(new URL(page.url()).searchParams);
  const client = newClient("current");
  await client.connect(transport());
  onTestFinished(() => client.close());
  expect(app.saved.tokens.scope).toContain("inventory:write");
  expect(await callsOf(client).text("inventory_overview")).toContain("Garage");

  expect(await keyNames(remote.homebox)).toHaveLength(1);
  await page.goto(formAddress);
  expect(await page.textContent("h1")).toBe("You have already signed in");

  // The browser is not remembered, so a second grant takes a second sign-in.
  await page.goto(String(app.saved.authorizationUrl));
  expect(await page.getByLabel("Password").count()).toBe(1);
});
