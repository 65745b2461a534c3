import { describe, expect, onTestFinished, test } from "vitest";
import { labelOf, pantry, photoOf } from "../stocktake/pantry.ts";
import { chromiumPath, sharedBrowser } from "../support/browser.ts";
import { openView } from "./host.ts";

const browser = sharedBrowser();

async function open(home, args = {}) {
  const options = { width: 360 };
  const opened = await openView(
    await browser(),
    home.client,
    "inventory_stocktake",
    { in: "Pantry", ...args },
    options,
  );
  onTestFinished(() => opened.page.close());
  const { view } = opened;
  const press = (name: string) => view.getByRole("button", { name }).press("Enter");
  const tick = (name: string) => view.getByRole("checkbox", { name }).press("Space");
  const shown = () => view.locator("main").innerText();
  const photograph = async (...labels: string[]) =>
    view
      .locator("input[multiple]")
      .setInputFiles({ name: "a.jpg", mimeType: "image/jpeg", buffer: await photoOf(...labels) });
  return { ...opened, press, tick, shown, photograph };
}

describe.skipIf(!chromiumPath)("the stocktake view", () => {
  test.each(["stdio", "http"])("ticks, counts, reads labels, applies and undoes, over %s", async (transport) => {
    const home = await pantry({}, transport);
    const { view, press, tick, shown, photograph, toldModel, errors } = await open(home);
    await tick("<b>Scales</b>");
    await view.getByLabel("Count of Jars").fill("9");
    await photograph(labelOf(home.ids.funnel), labelOf(home.ids.kettle));
    await view.getByText("4 of 6 ticked").waitFor();
    expect(await view.locator("html").evaluate((root) => root.scrollWidth)).toBe(360);

    await press("Review");
    await expect
      .poll(shown)
      .toMatch(/Misplaced \(1\)\s+Funnel.*recorded 12, counted 9.*Missing \(2\).*Confirmed \(2\)/s);
    expect(home.writes()).toEqual([]);
    await press("Apply");
    await expect.poll(shown).toContain("Saved in Homebox.");
    expect((await home.record("funnel")).parent.name).toBe("Pantry");
    expect((await home.record("jars")).quantity).toBe(9);
    await expect.poll(() => toldModel.at(-1)).toMatch(/Missing \(2\) "Tin".*applied it.*Change \w+/s);

    await press("Undo");
    await expect.poll(shown).toContain("Undone.");
    expect((await home.record("jars")).quantity).toBe(12);
    await expect.poll(() => toldModel.at(-1)).toContain("undid that");
    expect(errors).toEqual([]);
  });

  test("takes a thing by name, keeps its ticks when a preview lapses, and goes on afterwards", async () => {
    const home = await pantry();
    const { view, press, tick, shown } = await open(home);
    await view.getByRole("searchbox").fill("corks");
    await press("Not listed?");
    await tick("Jars");
    await press("Review");
    await expect.poll(shown).toMatch(/Misplaced \(1\)\s+Corks/);
    await home.text("items_edit", { ids: ["Jars"], adjustQuantity: 1 });
    await press("Apply");
    await expect.poll(shown).toContain("has lapsed");
    for (const name of ["Back", "Review", "Apply", "Check more"]) await press(name);
    await expect.poll(shown).toMatch(/Corks\s+seen today\s+Jars\s+seen today.*0 of 6 ticked/s);
    expect((await home.record("jars")).quantity).toBe(13);
  });

  test("on a read-only connection it reads labels and reviews, but cannot apply", async () => {
    const home = await pantry({ READONLY: "Y" });
    const { view, press, shown, photograph } = await open(home);
    await view.getByText("Tick by photographing labels").press("Enter");
    await view.getByRole("button", { name: "Take a photo" }).waitFor();
    await photograph(labelOf(home.ids.kettle));
    await view.getByText("1 of 5 ticked").waitFor();
    await press("Review");
    await expect.poll(shown).toMatch(/Missing \(4\).*read-only/s);
    expect(await view.getByRole("button").allInnerTexts()).toEqual(["‹ Back"]);
    expect(home.writes()).toEqual([]);
  });

  test("is one line when the call has said what was seen", async () => {
    const { shown, calls } = await open(await pantry(), { seen: [{ id: "Jars" }] });
    await expect.poll(shown).toBe("Preview, nothing changed yet. Stocktake of Pantry.");
    expect(calls).toEqual([]);
  });
});
