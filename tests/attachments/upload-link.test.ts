import { readdir } from "node:fs/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { noise, solid } from "./samples.ts";
import { picturesIn, type Setup, setUp } from "./setup.ts";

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
  expect(link.text).toMatch(/picker.*\n.*\n.*call again with phone=true/);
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
  expect(await post(`${local}?key=1`, { "image.png": await solid("red") })).toMatch(/^200 .*In the inbox as image-/);
  expect(await post(local, { "../../image.png": await solid("blue") })).toMatch(/^200/);
  expect(await post(local, { "late.png": await solid("green") })).toMatch(/^404/);
  const image = expect.stringMatching(/^image-\w{8}\.png$/);
  expect((await readdir(remote.inbox)).sort()).toEqual([image, image, "qr.png"]);
});

test("one bad file among several stops no other, and each one's outcome is told", async () => {
  const id = await server.item("Samovar");
  const { url } = await linkFor({ ids: ["Samovar"] });
  const reply = await post(url, { "a.png": await solid("red"), "b.txt": "", "c.txt": "Starts with:\n%PDF-1.4" });
  expect(reply).toMatch(/^400 "a.png": Added\.\n"b.txt": .*empty\.\n"c.txt": Added\./);
  expect((await server.filesOf(id)).map(({ title }) => title)).toEqual(["a.png", "c.txt"]);
});

test.each(["jpeg", "progressive", "png", "webp"])("a %s picture is refused wherever it is cut off", async (format) => {
  const id = await server.item(`Cut ${format}`);
  const picture = noise(900, 700);
  const whole = await (format === "progressive" ? picture.jpeg({ progressive: true }) : picture[format]()).toBuffer();
  const { url } = await linkFor({ ids: [id] });
  for (const length of [100, whole.length / 2, whole.length * 0.98]) {
    expect(await post(url, { photo: whole.subarray(0, length) })).toMatch(/^400 .*damaged or incomplete/);
  }
  // A phone's motion photo has a video after the picture.
  expect(await post(url, { photo: Buffer.concat([whole, Buffer.alloc(500, 1)]) })).toBe("200 Added.");
  expect(await server.filesOf(id)).toHaveLength(1);
});

test("a link takes 500 files, says so of the next, and still knows the last one", async () => {
  const { url } = await linkFor({});
  const note = (at: number) => post(`${url}?key=${at}`, { "note.txt": "Same" });
  const notes = Object.fromEntries(Array.from({ length: 499 }, (_, at) => [`${at}.txt`, "Same"]));
  await post(url, { ...notes, "empty.txt": "" });
  expect(await note(500)).toMatch(/^200/);
  expect(await note(501)).toMatch(/^400 .*has taken its 500 files/);
  expect(await note(500)).toMatch(/^200/);
});
