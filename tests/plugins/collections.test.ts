import { expect, onTestFinished, test } from "vitest";
import { startHomebox } from "../support/homebox.ts";
import { plugin, serve } from "./setup.ts";

test("a plug-in reads and writes in the collection that its call names", async () => {
  const homebox = await startHomebox();
  onTestFinished(homebox.close);
  const { id } = await homebox.api("POST", "/groups", { name: "Lake Cabin" });
  const body =
    'await context.changes.add([{ name: "Axe" }]); return (await context.inventory.select()).map((i) => i.name).join()';
  const { text } = await serve({ "axe.js": plugin("axe", body, "") }, { ...homebox.env, READONLY: "N" });
  expect(await text("axe", { collection: "Lake Cabin" })).toMatch(/^Axe/);
  expect((await homebox.api("GET", "/entities", undefined, { "x-tenant": id })).items).toMatchObject([{ name: "Axe" }]);
  expect((await homebox.api("GET", "/entities")).items).toEqual([]);
});
