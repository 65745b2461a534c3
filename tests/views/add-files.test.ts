import { randomBytes } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { noise } from "../attachments/samples.ts";
import { chromiumPath, sharedBrowser } from "../support/browser.ts";
import { session } from "../support/session.ts";
import { openView } from "./host.ts";

const browser = sharedBrowser();
const photo = async (name: string) => ({
  name,
  mimeType: "image/jpeg",
  buffer: await noise(320 + name.length, 240)
    .jpeg()
    .toBuffer(),
});

async function setUp(args, options = {}, transport = "memory", homebox = {}) {
  const home = await session(homebox, {}, { transport });
  const { id } = await home.api("POST", "/entities", { name: "<b>Bike</b>" });
  const opened = await openView(await browser(), home.client, "items_attach", args, options);
  onTestFinished(() => opened.page.close());
  const pick = (...files) => opened.view.locator("input[multiple]").setInputFiles(files);
  const status = () => opened.view.getByRole("status").textContent();
  const attached = async () => (await home.api("GET", `/entities/${id}`)).attachments ?? [];
  return { ...opened, home, id, pick, status, attached };
}

describe.skipIf(!chromiumPath)("the add-files view", () => {
  const ids = ["<b>Bike</b>"];

  test.each(["stdio", "http"])("attaches photos, tells the model, and undoes one, over %s", async (transport) => {
    const { view, pick, status, attached, toldModel, errors } = await setUp(
      { ids, primary: true },
      { width: 360 },
      transport,
    );
    await pick(await photo("front.jpg"), await photo("<i>back.jpg"));
    await expect.poll(status).toBe("2 files arrived.");
    expect(await view.getByRole("heading").textContent()).toBe('Add to "<b>Bike</b>"');
    expect((await attached()).filter(({ primary }) => primary)).toMatchObject([{ title: "front.jpg" }]);
    await expect.poll(() => toldModel.at(-1)).toMatch(/"front.jpg": Added\. Change \w+\.\n"<i>back.jpg": Added/);

    await view.getByRole("button", { name: "Undo <i>back.jpg" }).press("Enter");
    await expect.poll(status).toBe("1 file arrived. 1 undone.");
    expect(await attached()).toMatchObject([{ title: "front.jpg" }]);
    await expect.poll(() => toldModel.at(-1)).toContain("the owner undid that");
    expect(await view.locator("html").evaluate((root) => root.scrollWidth)).toBe(360);
    expect(errors).toEqual([]);
  });

  test("a 20 MB file arrives whole", async () => {
    const { home, id, view, pick, attached } = await setUp({ ids }, {}, "http", { maxUploadMb: 30 });
    const buffer = Buffer.concat([Buffer.alloc(16), randomBytes(20 * 1024 * 1024)]);
    await pick({ name: "firmware.bin", mimeType: "application/octet-stream", buffer });
    await view.getByText("1 file arrived.").waitFor({ timeout: 120_000 });
    const [file] = await attached();
    const headers = { authorization: `Bearer ${home.homebox.apiKey}` };
    const stored = await fetch(`${home.homebox.url}/api/v1/entities/${id}/attachments/${file.id}`, { headers });
    expect(Buffer.from(await stored.arrayBuffer()).equals(buffer)).toBe(true);
  });

  test("a retry after a lost reply learns that the file arrived, and a failed file can be removed", async () => {
    let losses = 1;
    const intercept = async ({ name }, send) => {
      const result = await send();
      if (name === "view_upload" && losses-- > 0) throw new Error("lost");
      return result;
    };
    const { view, pick, status, attached } = await setUp({ ids }, { intercept });
    await pick(await photo("front.jpg"), { name: "empty.txt", mimeType: "text/plain", buffer: Buffer.alloc(0) });
    await expect.poll(status).toBe("2 failed.");
    await view.getByText('"empty.txt" is empty.').waitFor();
    await view.getByRole("button", { name: "Remove empty.txt" }).click();
    await view.getByRole("button", { name: "Retry front.jpg" }).click();
    await view.getByRole("button", { name: "Undo front.jpg" }).waitFor();
    expect(await status()).toBe("1 file arrived.");
    expect(await attached()).toHaveLength(1);
  });

  test("does not say that a file is gone when the undo left it alone", async () => {
    const { home, id, view, pick, status, attached } = await setUp({ ids });
    await pick(await photo("front.jpg"));
    await expect.poll(status).toBe("1 file arrived.");
    const [file] = await attached();
    await home.api("PUT", `/entities/${id}/attachments/${file.id}`, { title: "Till slip", type: "receipt" });
    await view.getByRole("button", { name: "Undo front.jpg" }).click();
    await expect.poll(() => view.getByRole("listitem").textContent()).toContain("Not undone. Skipped: ");
    expect(await attached()).toHaveLength(1);
  });

  test("with ids left blank, files go to the inbox", async () => {
    const { home, view, pick, status } = await setUp({ ids: [""] });
    await pick(await photo("shelf.jpg"));
    await expect.poll(status).toBe("1 file arrived.");
    expect(await view.getByRole("heading").textContent()).toBe("Add to the inbox");
    expect(await home.text("inbox_list")).toMatch(/shelf-\w+\.jpg/);
  });

  test("offers no picker when the call failed", async () => {
    const { view } = await setUp({ ids: ["Unicycle"] });
    expect(await view.getByRole("alert").textContent()).toContain("Unicycle");
    expect(await view.locator("input").count()).toBe(0);
  });
});
