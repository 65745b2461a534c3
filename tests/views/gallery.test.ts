import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { noise, solid } from "../attachments/samples.ts";
import { chromiumPath, sharedBrowser } from "../support/browser.ts";
import { connect } from "../support/client.ts";
import { upload } from "../support/homebox.ts";
import { session } from "../support/session.ts";
import { openView } from "./host.ts";

const browser = sharedBrowser();
const demo = await connect({ READONLY: "Y" }, { transport: "stdio", args: ["--demo"] });
afterAll(demo.close);

async function open(client, args, options?) {
  const opened = await openView(await browser(), client, "items_photo_get", args, options);
  onTestFinished(() => opened.page.close());
  const drawn = () => opened.view.locator("img").evaluateAll((all) => all.filter((img) => img.naturalWidth > 1).length);
  return { ...opened, drawn };
}

describe("without views", () => {
  test("a gallery is rows and the first pictures", async () => {
    const { text, content } = await demo.call("items_photo_get", { where: "in:Garage" });
    expect(text).toMatch(/^6 of \d+ things have a main photo\.\n/);
    expect(text).toMatch(/Trek Marlin 7 \| Garage\/Bike Rack \| 1029\.99/);
    expect(content.filter(({ type }) => type === "image")).toHaveLength(6);
    expect(JSON.stringify(content).length).toBeLessThan(100_000);
  });

  test("a gallery says when there is nothing to show, and takes no id beside where", async () => {
    expect(await demo.text("items_photo_get", { where: "in:Attic" })).toMatch(/^0 of \d+ things have a main photo\.$/);
    expect((await demo.call("items_photo_get", { id: "Toaster", where: "in:Attic" })).text).toContain("not both");
  });

  test("the sample household has a manual and a receipt", async () => {
    const id = "Breville Barista Express";
    expect(await demo.text("items_get", { id, find: "descale" })).toContain("Descale twice a year");
    expect(await demo.text("items_get", { id, find: "total" })).toContain("699.95");
  });
});

describe.skipIf(!chromiumPath)("the gallery view", () => {
  test("opens a card by keyboard, links to Homebox, and goes back", async () => {
    const { page, view, drawn, links, errors } = await open(demo.client, { where: "in:Garage" });
    await expect.poll(drawn).toBe(6);
    const card = view.getByRole("button", { name: "Trek Marlin 7" });
    expect(await card.innerText()).toBe("Trek Marlin 7\nGarage/Bike Rack\n1029.99 USD");
    await card.press("Enter");
    await view.getByRole("img", { name: "marlin.jpg" }).waitFor();
    expect(await view.locator("dl").innerText()).toContain("Maker\nTrek");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expect.poll(() => links).toEqual([expect.stringMatching(/\/item\/[\w-]{36}$/)]);
    await page.keyboard.press("Escape");
    expect(await card.evaluate((button) => button === document.activeElement)).toBe(true);
    expect(errors).toEqual([]);
  });

  test("fits a phone, fetches only the pictures near the screen, and follows the theme", async () => {
    const { view, drawn, calls, changeContext } = await open(demo.client, {}, { width: 360, theme: "dark" });
    await expect.poll(drawn).toBeGreaterThanOrEqual(6);
    expect(await view.locator("html").evaluate((root) => root.scrollWidth)).toBe(360);
    expect(calls.filter(({ name }) => name === "view_picture").length).toBeLessThan(await view.locator("li").count());
    await view.locator("li").last().scrollIntoViewIfNeeded();
    await view.locator("li:last-child img").waitFor();

    const background = () => view.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
    expect(await background()).toBe("rgb(30, 32, 35)");
    await changeContext({ theme: "light" });
    await expect.poll(background).toBe("rgb(255, 255, 255)");
    await changeContext({ styles: { variables: { "--color-background-primary": "rgb(250, 249, 245)" } } });
    await expect.poll(background).toBe("rgb(250, 249, 245)");
  });

  test("loads further cards as they scroll into view, over HTTP", async () => {
    const items = Array.from({ length: 70 }, (_, at) => ({ ref: `${at}`, name: `Mug ${at + 1}` }));
    const home = await session({ household: { items } }, { READONLY: "Y" }, { transport: "http", era: "current" });
    const picture = await solid("red");
    for (const id of Object.values(home.homebox.refs)) {
      await home.api("POST", `/entities/${id}/attachments`, upload("mug.png", picture));
    }
    const { view } = await open(home.client, {});
    await view.getByRole("button", { name: "Expand" }).click();
    await view.getByRole("button", { name: "Mug 60" }).scrollIntoViewIfNeeded();
    await view.getByRole("button", { name: "Mug 70" }).scrollIntoViewIfNeeded();
    await view.locator("li:last-child img").waitFor();
    expect(await view.locator("li").count()).toBe(70);
  });

  test("shows one thing's photos in turn, with its words as text and in small replies", async () => {
    const name = '<img src=x onerror="alert(1)">';
    const home = await session({ household: { items: [{ ref: "odd", name, fields: { "<b>Size": "</dd>L" } }] } });
    const files = `/entities/${home.homebox.refs.odd}/attachments`;
    await home.api("POST", files, upload("grain.jpg", await noise(2000, 1500).jpeg().toBuffer()));
    await home.api("POST", files, upload("plain.png", await solid("red")));
    const { view, calls, errors } = await open(home.client, { id: name });
    await view.getByRole("img", { name: "grain.jpg" }).waitFor();
    expect(await view.getByRole("heading").textContent()).toBe(name);
    expect(await view.locator("dl").innerText()).toBe("<b>Size\n</dd>L");
    await view.getByRole("button", { name: "Next photo" }).click();
    await view.getByRole("img", { name: "plain.png" }).waitFor();
    expect(Math.max(...calls.map(({ replyCharacters }) => replyCharacters))).toBeLessThan(100_000);
    expect(errors).toEqual([]);
  });
});
