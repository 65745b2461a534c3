import { describe, expect, onTestFinished, test } from "vitest";
import { heic, noise, pdf, phonePhoto } from "../attachments/samples.ts";
import { chromiumPath, sharedBrowser } from "../support/browser.ts";
import { session } from "../support/session.ts";

const browser = sharedBrowser();
const SCREEN = { width: 360, height: 640 };
const file = (name: string, content: Buffer | string) => ({ name, mimeType: "", buffer: Buffer.from(content) });
const isUpload = (url: URL) => url.searchParams.has("key");

async function openPage(names = ["Bike"], homebox = {}, connection = {}) {
  const home = await session(homebox, {}, connection);
  const ids: string[] = [];
  for (const name of names) ids.push((await home.api("POST", "/entities", { name })).id);
  const url = /^http\S+$/m.exec(await home.text("items_attach", { ids }))?.[0] as string;
  const page = await (await browser()).newPage({ viewport: SCREEN, isMobile: true, hasTouch: true });
  onTestFinished(() => page.close());
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
  await page.clock.install();
  await page.goto(url);
  const button = (name: string) => page.getByRole("button", { name });
  return {
    home,
    url,
    page,
    errors,
    button,
    async pick(files, label = "Choose photos") {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(label).tap()]);
      await chooser.setFiles(files);
    },
    says: (status: string) => page.getByRole("status").getByText(status, { exact: true }).waitFor(),
    problem: () => page.locator("li .problem").first().textContent(),
    attached: async (at = 0) => (await home.api("GET", `/entities/${ids[at]}`)).attachments ?? [],
  };
}

describe.skipIf(!chromiumPath)("the upload link's page", () => {
  test.each(["stdio", "http"])("sends each file as it is taken, and ends when done, over %s", async (transport) => {
    const names = ['<img src=x onerror="alert(1)"> & Co', "Tent"];
    const { url, page, pick, button, says, attached, errors } = await openPage(names, {}, { transport });
    expect(await page.textContent("h1")).toBe(`Add to ${JSON.stringify(names[0])} and "Tent"`);
    expect(await page.textContent("main")).toMatch(/500 files of 50 MB each, until \d/);
    await pick(file("image.jpg", await phonePhoto()), "Take a photo");
    await says("1 file arrived.");
    expect(await attached(1)).toHaveLength(1);

    await page.reload();
    await page.getByText("1 file arrived earlier.").waitFor();
    await pick([file(`${"long".repeat(30)}.heic`, heic), file("<b>receipt.pdf", await pdf(["Total"]))]);
    await says("2 files arrived.");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(SCREEN.width);
    await button("Done").tap();
    await page.getByText("3 files went to").waitFor();
    expect((await attached()).map(({ type }) => type).sort()).toEqual(["photo", "photo", "receipt"]);
    await expect.poll(async () => (await fetch(url).catch(() => undefined))?.ok).toBeFalsy();
    expect(errors).toEqual([]);
  });

  test("asks before a failed file is lost, and is done, in view, once that is removed", async () => {
    const { page, pick, button, says, problem } = await openPage();
    const notes = Array.from({ length: 8 }, (_, at) => file(`${at}.txt`, `Note ${at}`));
    await pick([file("cut.jpg", (await noise(300, 300).jpeg().toBuffer()).subarray(0, 5000)), ...notes]);
    await says("8 files arrived. 1 failed.");
    expect(await problem()).toContain("damaged or incomplete");
    const asksBeforeLeaving = () => page.evaluate('!dispatchEvent(new Event("beforeunload", { cancelable: true }))');
    expect(await asksBeforeLeaving()).toBe(true);

    await button("Remove cut.jpg").tap();
    await says("8 files arrived.");
    expect(await asksBeforeLeaving()).toBe(false);
    for (const part of [page.getByRole("status"), button("Done")]) {
      const { top, bottom } = await part.evaluate((one) => one.getBoundingClientRect().toJSON());
      expect(top > -1 && bottom <= SCREEN.height).toBe(true);
    }
  });

  test("a retry after a lost reply learns that the file was added", async () => {
    const { page, url, pick, button, says, problem, attached } = await openPage();
    await page.route(
      isUpload,
      async (route) => {
        const body = new FormData();
        body.append("file", new Blob(["Note"]), "note.txt");
        await fetch(url + new URL(route.request().url()).search, { method: "POST", body });
        await route.abort();
      },
      { times: 1 },
    );
    await pick(file("note.txt", "Note"));
    expect(await problem()).toBe("No answer came, so check your connection and retry.");
    await button("Retry").tap();
    await says("1 file arrived.");
    expect(await page.textContent("li .muted")).toBe("Added.");
    expect(await attached()).toHaveLength(1);
  });

  test("says what went wrong in one plain sentence", async () => {
    const { home, page, pick, button, says, problem } = await openPage(["Bike"], { maxUploadMb: 1 });
    await pick(file("manual.bin", Buffer.alloc(12 << 20)));
    expect(await problem()).toBe("At 12 MB, the file is too large for Homebox.");
    await button("Remove").tap();

    await home.proxy.down();
    await pick(file("note.txt", "Note"));
    expect(await problem()).toBe("Homebox is not answering, so retry in a moment.");
    await home.proxy.up();
    for (const [status, sentence] of [
      [502, "The server is not answering properly, so retry in a moment."],
      [413, "The file is too large to send this way."],
      [200, "The server is not answering properly, so retry in a moment."],
    ] as const) {
      await page.route(isUpload, (route) => route.fulfill({ status, body: "<h1>nginx</h1>" }), { times: 1 });
      await button("Retry").tap();
      await page.getByText(sentence).waitFor();
    }
    await button("Retry").tap();
    await says("1 file arrived.");
  });

  test("keeps its link from going idle, and says when the link has ended", async () => {
    const { home, url, page, button } = await openPage();
    const isHeartbeat = (response) => response.request().method() === "HEAD" && response.ok();
    await Promise.all([page.waitForResponse(isHeartbeat), page.clock.fastForward("01:00")]);

    // A second link keeps the listener up.
    await home.text("items_attach");
    await fetch(url, { method: "DELETE" });
    await page.clock.fastForward("01:00");
    expect(await page.getByRole("alert").textContent()).toContain("This link has ended.");
    expect(await button("Take a photo").isVisible()).toBe(false);
    await page.reload();
    expect(await page.textContent("h1")).toBe("Link ended");
  });

  test("tells an ended link from a lost connection when nothing listens any more", async () => {
    const { url, page } = await openPage();
    await fetch(url, { method: "DELETE" });
    await page.clock.fastForward("16:00");
    expect(await page.getByRole("alert").textContent()).toContain("This link has ended.");
  });
});
