import readWorkbook from "read-excel-file/node";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Home, renderPdf, startHome } from "../support/reports.ts";

const household = {
  locations: ["Boxes", "Boxes/Box 2", "Boxes/Box 10", "Boxes/Box 11", "Spares", "Spares/Crate", "Hall"],
  tags: [{ name: "Fragile" }],
  items: [
    { ref: "plates", name: "Plates", location: "Boxes/Box 2", quantity: 6, purchasePrice: 12.34, tags: ["Fragile"] },
    { name: "Old mug", location: "Boxes/Box 2", archived: true },
    { ref: "case", name: "Tool case", location: "Boxes/Box 10" },
    { name: "Hammer", inside: "case" },
    { name: "Coat", location: "Hall" },
  ].map((item) => ({ ref: item.name, ...item })),
};

let home: Home;
beforeAll(async () => {
  home = await startHome({ household }, {}, async ({ api, edit, refs }) => {
    const fields = Object.entries({ Destination: "Kitchen", Padlock: "4711" });
    const box = (await api("GET", `/entities/${refs.plates}`)).parent.id;
    await edit(box, { fields: fields.map(([name, textValue]) => ({ name, type: "text", textValue })) });
  });
});
afterAll(() => home.close());

const rowsFor = async (where: string) => {
  const { bytes } = await home.file("reporting_export", { document: "packing", format: "xlsx", where });
  return (await readWorkbook(bytes))[0].data.slice(1).map(([box, , , item]) => `${box}: ${item}`);
};

test("each box has a section in order, with ticks and its destination, but no prices or codes", async () => {
  const { reply, bytes } = await home.file("reporting_export", { document: "packing", where: "id:Boxes" });
  const [{ text }] = await renderPdf(bytes, 1);
  expect(reply).toContain("Packing list of 3 items in 4 boxes or places");
  expect(text).toMatch(/Box 2\nTo: Kitchen.*6 × Plates Fragile.*Box 10.*Tool case has its own list.*Hammer.*Box 11/s);
  expect(text.match(/Packed Arrived/g)).toHaveLength(4);
  expect(text).not.toMatch(/12\.34|74\.04|4711|Old mug|Coat/);
});

test("it takes the boxes, or what is in them", async () => {
  const packed = ["Box 2: Plates", "Box 10: Tool case", "Tool case: Hammer"];
  expect(await rowsFor("is:place parent:Boxes")).toEqual([...packed, "Box 11: null"]);
  expect(await rowsFor("in:Boxes")).toEqual(["Box 2: Plates", "Tool case: Hammer"]);
  expect(await rowsFor('id:"Tool case"')).toEqual(["Tool case: Hammer"]);
});

test("a place that holds only places is answered with the way to list them", async () => {
  await expect(rowsFor("in:Spares")).rejects.toThrow("is:place");
});
