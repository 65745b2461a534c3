import { countTokens } from "gpt-tokenizer";
import { describe, expect, test } from "vitest";
import { fieldsOf, setUp, tagsOf, tokenIn } from "./setup.ts";

describe("the preview", () => {
  test("shows the mapping, what is ignored, creates against updates, and rows as they will be stored", async () => {
    const { load, preview } = await setUp();
    await load("Name,Room\nLadder,Garage");
    const shown = await preview(
      'Item,Room,Cost (€),Colour,Tags\nLadder,Garage,80,,\nKettle,Kitchen > Shelf,"12,50",Red,Tea',
    );
    expect(shown.split("\n").slice(1, -1)).toEqual([
      "2 rows: 1 to create, 1 to update, 0 unchanged.",
      "Columns: Item → name, Room → location, Cost (€) → purchasePrice (with a decimal comma), Tags → tags.",
      "Ignored columns: Colour. To keep one, map it to a field, or to field.NAME for a custom one.",
      "Prices in EUR are stored unconverted, and the collection counts in USD.",
      "New places (1): Kitchen/Shelf.",
      "New tags (1): Tea.",
      "To create, as they will be stored:",
      "row 3: Kettle | in Kitchen/Shelf | quantity 1, purchasePrice 12.50, tag Tea",
      "To update:",
      "row 2: 000-001 Ladder | purchasePrice: (none) → 80.00",
    ]);
  });

  test("stays short for a long file", async () => {
    const { preview } = await setUp();
    const rows = Array.from({ length: 2000 }, (_, at) => `Thing ${at},Box ${at},Tag ${at}`);
    expect((await preview(["Name,Place,Tags", ...rows].join("\n"))).length).toBeLessThan(3000);
  });

  test("is applied with progress, once, and can be undone", async () => {
    const { preview, client, call, text, held } = await setUp();
    const csv = "Name,Place,Tags\nSaw,Shed/Wall,Sharp\nAxe,Shed/Wall,Sharp";
    const first = tokenIn(await preview(csv));
    const second = tokenIn(await preview(csv));
    const totals: unknown[] = [];
    const onprogress = ({ total }) => totals.push(total);
    const { content } = await client.callTool(
      { name: "items_import", arguments: { csv, confirm: first } },
      { onprogress },
    );
    expect(totals).not.toEqual([]);
    expect((await call("items_import", { confirm: second })).text).toContain("lapsed");
    expect(await held()).toHaveLength(2);

    const change = /change="(\w+)"/.exec(content[0].text)?.[1];
    const confirm = tokenIn(await text("changes_undo", { change }));
    if (confirm) await text("changes_undo", { confirm });
    expect(await held()).toEqual([]);
    expect((await held(true)).map(({ name }) => name)).not.toContain("Shed");
  });

  test.each([
    ["its asset tag", "Old telly", { fields: [{ name: "Asset tag", type: "text", textValue: "TV-01" }] }],
    ["its purchase date", "Television", { purchaseDate: "2020-01-02" }],
  ])("lapses when a thing gains %s", async (_, name, change) => {
    const { load, preview, held, homebox, call } = await setUp();
    await load(`Name,Bought\n${name},2015-01-02`);
    const confirm = tokenIn(await preview("Name,Asset tag,Bought\nTelevision,TV-01,2020-01-02"));
    await homebox.edit((await held())[0].id, change);
    expect((await call("items_import", { confirm })).text).toContain("lapsed");
  });

  test("makes no place with the name of another collection", async () => {
    const { homebox, refusal } = await setUp();
    await homebox.api("POST", "/groups", { name: "Cabin" });
    expect(await refusal("Name,Place\nOar,Cabin/Kitchen")).toContain('"Cabin" is another collection');
  });

  test("the tool costs at most 190 tokens", async () => {
    const { tools } = await (await setUp()).client.listTools();
    expect(countTokens(JSON.stringify(tools.find(({ name }) => name === "items_import")))).toBeLessThanOrEqual(190);
  });
});

describe("home-made sheets", () => {
  test("titles, totals, repeated headings and a template's unused rows are skipped, and said to be", async () => {
    const { load, held } = await setUp();
    const shown = await load(
      "Items\nExported by,Me\nItem,Price,Insured\nSaw,10,x\nItem,Price,Insured\nTotal gym,5,No\n,0,FALSE\nTotal,15,",
    );
    expect(await held()).toMatchObject([
      { name: "Saw", insured: true },
      { name: "Total gym", insured: false },
    ]);
    expect(shown).toMatch(
      /above the headings: rows 1, 2\.\n.*headings again: row 5\.\n.*nothing: row 7\.\n.*total: row 8\./,
    );
  });

  test("an insurer's form, a table from a chat, a single column and German headings", async () => {
    const { load, held } = await setUp();
    await load(
      'Item #,Description,Qty,Total cost,Serial #,Date purchased,Warranty\n1,Chair,4 pcs,$100,n/a,"March 4, 2021",2 years',
    );
    await load("| Name | Warranty |\n|---|---|\n| Stool | ask the shop |");
    await load("Name\nNuts, bolts");
    await load("Bezeichnung;Raum;Regal;Preis in EUR;Kaufdatum\nSäge;Keller;Oben;1.299,- €;3. März 2020");
    expect(await held()).toMatchObject([
      { name: "Chair", quantity: 4, purchasePrice: 25, serialNumber: "", warrantyExpires: "2023-03-04" },
      { name: "Stool", warrantyDetails: "ask the shop" },
      { name: "Nuts, bolts" },
      { name: "Säge", path: "Keller/Oben", purchasePrice: 1299, purchaseDate: "2020-03-03" },
    ]);
  });

  test("mapping names a column by heading or letter, and a wrong one says what there is", async () => {
    const { load, held, refusal } = await setUp();
    const csv = "Mikä,Väri,Price,\nSaha,Punainen,ask,Puu";
    expect(await refusal(csv)).toMatch(/No column holds the things' names.*"Mikä".*mapping=/);
    expect(await refusal(csv, { mapping: [{ column: "Vari2", field: "name" }] })).toContain('Did you mean "Väri"?');
    expect(await refusal(csv, { mapping: [{ column: "Väri", field: "nmae" }] })).toContain('Did you mean "name"?');
    const fields = { mikä: "name", Väri: "field.Colour", Price: "ignore", D: "tags" };
    await load(csv, { mapping: Object.entries(fields).map(([column, field]) => ({ column, field })) });
    const [saw] = await held();
    expect([saw.name, fieldsOf(saw), tagsOf(saw), saw.purchasePrice]).toEqual([
      "Saha",
      { Colour: "Punainen" },
      ["Puu"],
      0,
    ]);
  });

  test("each column has its own conventions, and one that shows none follows the others", async () => {
    const { load, held, refusal } = await setUp();
    await load(
      'Name,Price,Sold price,Bought,Sold date\nA,"1,50",2.5,13/01/2020,01/13/2021\nB,1.234,"1,234",03/04/2020,03/04/2021',
    );
    const shown = await load("Name;Qty;Price;Bought;Warranty until\nC;1.000;2,5;13.01.2020;03.04.2022");
    expect(shown).toContain("(day-first, like Bought)");
    expect((await held()).slice(1)).toMatchObject([
      { purchasePrice: 1234, soldPrice: 1234, purchaseDate: "2020-04-03", soldDate: "2021-03-04" },
      { quantity: 1000, warrantyExpires: "2022-04-03" },
    ]);
    expect(await refusal("Name;Price\nD;1.234")).toMatch(
      /decimal point \(1\.234\) or .*comma \(1234\).*decimal="comma"/,
    );
    await load("Name;Price\nD;1.234", { decimal: "comma" });
    expect((await held()).at(-1).purchasePrice).toBe(1234);
  });

  test("text in another encoding is refused until that is named", async () => {
    const { load, held, refusal } = await setUp();
    const cyrillic = Buffer.from("Name\n\xcf\xe8\xeb\xe0", "latin1");
    expect(await refusal(cyrillic)).toContain('encoding="windows-1251"');
    await load(cyrillic, { encoding: "windows-1251" });
    await load(Buffer.from("Name;Price\nPat\x92s \x9cuf;\x8012", "latin1"));
    expect(await held()).toMatchObject([{ name: "Пила" }, { name: "Pat’s œuf", purchasePrice: 12 }]);
  });
});

test.each([
  ["Name,Price,Notes\nSaw,1,234.50,Old\nAxe,2,", /Row 2: it has 4 cells, and there are 3 headings/],
  ["Name,Price,Notes\nSaw,1,234.50,\nAxe,2,", /Row 2: it has 4 cells/],
  ['Name,Notes\nSaw,"Old\nAxe,New', /Row 2 has a cell that opens with a quote/],
  ["Name,Price,Price\nSaw,1,2", /Columns B .* and C .* would both be purchasePrice/],
  ["HB.name,HB.import_ref,HB.parent_import_ref\nA,a,b\nB,b,a", /Row 2: its containers form a ring/],
  ["Name,Price\n", /no rows below/],
  [" \n", /It is empty/],
])("refuses %j", async (csv, message) => {
  const { refusal, held } = await setUp();
  expect(await refusal(csv)).toMatch(message);
  expect(await held()).toEqual([]);
});

describe("rows that are easily misread", () => {
  test("a room's total is skipped, and a product called Total is not", async () => {
    const { load, held } = await setUp();
    const totals = "Total,Kitchen,30\nKitchen Total,,30\nSubtotal for kitchen,,30\nTOTAL (USD),,30";
    await load(`Item,Room,Price\nKettle,Kitchen,20\nPan,Kitchen,10\n${totals}\nTotal Gym,Attic,300`);
    expect((await held()).map(({ name }) => name).sort()).toEqual(["Kettle", "Pan", "Total Gym"]);
  });

  test("a row without a name is skipped and shown, unless it has a description", async () => {
    const { preview } = await setUp();
    const shown = await preview("Item,Description,Price\nKettle,,20\n,Iron pan,10\n,,30");
    expect(shown).toContain('Skipped, with no name: row 4 ("30").');
    expect(shown).toContain("row 3: Iron pan");
  });

  test("an accessory under its device's serial does not overwrite the device", async () => {
    const { load, preview, refusal } = await setUp();
    await load("Item,Serial,Price\nAcme laptop,CN0ABC12345,900");
    for (const name of ["Acme dock", "Acme laptop charger"])
      expect(await refusal(`Item,Serial,Price\n${name},CN0ABC12345,90`)).toMatch(/Serial number .* trustIds/);
    expect(await preview("Item,Serial,Price\nAcme work laptop,CN0ABC12345,900")).toContain("1 to update");
  });

  test("a foreign currency, and a total of no units, are pointed out", async () => {
    const { preview } = await setUp();
    const shown = await preview("Item,Total,Qty\nA,₹5000,1\nB,¥3000,1\nC,R$ 20,1\nD,300 zł,1\nE,10,0");
    for (const said of ["INR", "¥", "BRL", "PLN", "gives no unit price"]) expect(shown).toContain(said);
  });
});
