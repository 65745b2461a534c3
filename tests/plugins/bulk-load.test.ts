import { expect, onTestFinished, test } from "vitest";
import { startHomebox } from "../support/homebox.ts";
import { plugin, serve } from "./setup.ts";

test("a plug-in gets fields with their types from an inventory that came from the export", async () => {
  const items = Array.from({ length: 110 }, (_, at) => ({ ref: `${at}`, name: `Crate ${at}`, location: "Loft" }));
  const homebox = await startHomebox({ household: { locations: ["Loft"], items } });
  onTestFinished(homebox.close);
  const fields = [{ name: "Tested", type: "boolean", booleanValue: false, textValue: "false" }];
  await homebox.edit(homebox.refs[5], { name: "Ladder", fields });
  for (let at = 50; at < 90; at++) await homebox.edit(homebox.refs[at], {});
  const body = 'return JSON.stringify((await context.inventory.select("name:Ladder"))[0].fields)';
  const { json } = await serve({ "fields.js": plugin("fields", body) }, homebox.env);
  expect(await json("fields", {})).toEqual({ Tested: false });
});
