import { encode } from "gpt-tokenizer";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Home, startHome } from "../support/reports.ts";

let home: Home;
beforeAll(async () => {
  home = await startHome({ household: { locations: ["Living Room"], items: [] } }, { READONLY: "N" });
});
afterAll(() => home.close());

const textOf = async (name: string, place?: string) =>
  (await home.client.getPrompt({ name, arguments: place ? { place } : {} })).messages[0].content.text;

test("the prompts name only tools that are listed, or say how to reach them", async () => {
  const { prompts } = await home.client.listPrompts();
  const listed = (await home.client.listTools()).tools.map(({ name }) => name);
  expect(prompts.map(({ name }) => name)).toEqual([
    "insurance_check",
    "insurance_claim",
    "moving_house",
    "stocktake",
    "monthly_chores",
  ]);
  for (const { name } of prompts) {
    const named = (await textOf(name)).match(/\b[a-z]+_[a-z_]+\b(?! \(through tools_read)/g);
    expect(listed).toEqual(expect.arrayContaining(named));
  }
});

test("a prompt's place becomes a filter that the tools take", async () => {
  const where = JSON.parse(/where=(".*") to each/.exec(await textOf("monthly_chores", "Living Room"))?.[1]);
  expect(await home.text("reporting_agenda", { where })).toContain("Warranties ending: none.");
});

test("the steps of a move work as its prompt gives them", async () => {
  const prompt = await textOf("moving_house");
  const where = /where='(.+?)'/.exec(prompt)?.[1];
  const show = JSON.parse(/show=(\[.+?\])/.exec(prompt)?.[1]);
  const fields = [{ name: "Destination", value: "Study" }];
  await home.text("items_add", { items: [{ name: "Box 1", isPlace: true, parent: "Moving boxes", fields }] });
  await home.text("items_add", { items: [{ name: "Lamp", parent: "Box 1" }] });
  const labels = { where: 'id:"Box 1"', contents: true, show, webUrl: "http://nas.local" };
  expect(await home.text("labels_generate_qr_sheet", labels)).toContain("1 label");
  expect(await home.text("reporting_export", { document: "packing", where })).toContain("1 box");
  expect(await home.text("items_search", { where, groupBy: "parent" })).toContain("Box 1");
});

test("each tool keeps to its share of the listing", async () => {
  const { tools } = await home.client.listTools();
  const most = {
    reporting_spend_summary: 190,
    reporting_agenda: 100,
    reporting_audit: 80,
    reporting_export: 170,
    labels_generate_qr_sheet: 200,
  };
  for (const [name, tokens] of Object.entries(most)) {
    const size = encode(JSON.stringify(tools.find((tool) => tool.name === name))).length;
    expect.soft(size, name).toBeLessThanOrEqual(tokens);
  }
});
