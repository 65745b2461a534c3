import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { heic, pdf, phonePhoto, solid } from "./samples.ts";
import { picturesIn, type Setup, setUp } from "./setup.ts";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

let server: Setup;
beforeAll(async () => {
  server = await setUp();
});
afterAll(() => server.close());

async function linkFor(args: object, from = server) {
  const reply = await from.call("items_attach", { ...args });
  return { ...reply, url: /^http\S+$/m.exec(reply.text)?.[0] as string };
}

async function post(url: string, files: Record<string, Uint8Array | string>) {
  const body = new FormData();
  for (const [name, content] of Object.entries(files)) body.append("file", new Blob([content]), name);
  const response = await fetch(url, { method: "POST", body });
  return `${response.status} ${await response.text()}`;
}

const isListening = (url: string) =>
  fetch(new URL("/", url)).then(
    () => true,
    () => false,
  );

test("over stdio the link is on loopback, survives a look and a mistake, works once, and then nothing listens", async () => {
  const id = await server.item("Tent");
  const link = await linkFor({ ids: ["Tent"], primary: true });
  expect(link.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(picturesIn(link)).toEqual([]);
  expect(link.text).toContain("MCP_LINKS_HOST");
  expect((await fetch(link.url)).status).toBe(200);
  expect(await post(`${link.url}x`, { "a.png": await solid("red") })).toMatch(/^404/);
  expect(await post(link.url, {})).toMatch(/^400 No file came/);
  expect(await post(link.url, { "big.bin": Buffer.alloc((50 << 20) + 1) })).toMatch(/^400 .*the limit is 50 MB/);
  expect(await post(link.url, { "a.png": await solid("red"), "b.png": await solid("blue") })).toBe(
    '200 "a.png": Added.\n"b.png": Added.',
  );
  expect(await server.filesOf(id)).toMatchObject([{ primary: true }, { primary: false }]);
  await expect.poll(() => isListening(link.url)).toBe(false);
});

test("of two requests sent together, one uses the link", async () => {
  const id = await server.item("Stove");
  const { url } = await linkFor({ ids: [id] });
  await Promise.allSettled(["a", "b"].map((name) => post(url, { [`${name}.txt`]: name })));
  expect(await server.filesOf(id)).toHaveLength(1);
});

test("over HTTP the QR code holds the public link, and files without ids land in the inbox", async () => {
  const remote = await setUp({
    transport: "http",
    env: { MCP_PUBLIC_URL: "https://home.example/box", MCP_AUTH_TOKEN: "a-token-that-is-long-enough" },
  });
  onTestFinished(remote.close);
  const link = await linkFor({}, remote);
  expect(link.url).toMatch(/^https:\/\/home\.example\/box\/links\//);
  await remote.put("qr.png", picturesIn(link)[0]);
  expect(await remote.text("inbox_read_codes", { source: "qr.png" })).toContain(`: ${link.url}`);

  const local = new URL(new URL(link.url).pathname, remote.url).href;
  expect(await post(`${local}?more`, { "image.png": await solid("red") })).toMatch(/^200 In the inbox as image-/);
  expect(await post(local, { "../../image.png": await solid("blue") })).toMatch(/^200/);
  expect(await post(local, { "late.png": await solid("green") })).toMatch(/^404/);
  const image = expect.stringMatching(/^image-\w{8}\.png$/);
  expect((await readdir(remote.inbox)).sort()).toEqual([image, image, "qr.png"]);
});

test.skipIf(!executablePath)("a phone takes and picks several files, and sees what became of each", async () => {
  const name = '<img src=x onerror="document.title=1"> & Co';
  const id = await server.item(name);
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()));
  const { url } = await linkFor({ ids: [id] });
  await page.goto(url);
  expect(await page.textContent("h1")).toBe(`Add to ${JSON.stringify(name)}`);

  const choose = async (button: string, files: Record<string, Buffer>) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByText(button).tap()]);
    await chooser.setFiles(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "" })));
  };
  const remove = (file: string) => page.locator("li", { hasText: file }).getByLabel("Remove").tap();
  await choose("Take a photo", { "image.jpg": await phonePhoto() });
  await choose("Choose photos", {
    "<b>empty.jpg": Buffer.alloc(0),
    [`${"long".repeat(30)}.heic`]: heic,
    "receipt.pdf": await pdf(["Total"]),
    "unwanted.png": await solid("red"),
  });
  await remove("unwanted.png");
  await page.getByRole("button", { name: "Send 4 files" }).tap();
  await page.getByText("Not all were sent").waitFor();
  expect(await page.locator("small").allTextContents()).toEqual([
    "Added.",
    '"<b>empty.jpg" is empty.',
    "Added.",
    "Added.",
  ]);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);

  await remove("empty.jpg");
  await choose("Take a photo", { "image.jpg": await phonePhoto(200, 100) });
  await page.getByRole("button", { name: "Send 1 file" }).tap();
  await page.getByText("Done.").waitFor();
  expect((await server.filesOf(id)).map(({ type }) => type)).toEqual(["photo", "photo", "photo", "receipt"]);
  expect(problems).toEqual([]);
  expect((await fetch(url).catch(() => undefined))?.ok).toBeFalsy();
});

test("one bad file among several stops no other, and each one's outcome is told", async () => {
  const id = await server.item("Samovar");
  const { url } = await linkFor({ ids: ["Samovar"] });
  const reply = await post(url, { "a.png": await solid("red"), "b.txt": "", "c.txt": "Starts with:\n%PDF-1.4" });
  expect(reply).toMatch(/^400 "a.png": Added\.\n"b.txt": .*empty\.\n"c.txt": Added\./);
  expect((await server.filesOf(id)).map(({ title }) => title)).toEqual(["a.png", "c.txt"]);
});
