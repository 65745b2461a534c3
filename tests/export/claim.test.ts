import PDFDocument from "pdfkit";
import readWorkbook from "read-excel-file/node";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { upload } from "../support/homebox.ts";
import { type Home, inkIn, type Page, renderPdf, startHome } from "../support/reports.ts";
import { session } from "../support/session.ts";

const household = {
  currency: "EUR",
  locations: ["Study"],
  items: [
    { name: "Camera", purchasePrice: 800, purchaseDate: "2020-03-01", serialNumber: "SN-1", notes: "PIN 4711" },
    { name: "Lens", purchasePrice: 150, quantity: 2 },
    { name: "Ring", purchasePrice: 500, archived: true },
    { name: "=Watch 腕時計" },
    { name: "Desk", purchasePrice: 90 },
  ].map((item) => ({ ...item, ref: item.name, location: "Study" })),
};
const FIELDS = {
  Camera: { Lost: "stolen, 2024-03-01", "Replacement cost": "1000", "Useful life": "8 years", Safe: "9922" },
  Lens: { Lost: "stolen, 2024-03-01" },
  Ring: { Lost: "stolen, 2024-03-01", Appraisal: "€4.000,50", Guess: "4k" },
  "=Watch 腕時計": { Lost: "stolen, 2024-03-01" },
};

async function pdfOf(pages: number, options = {}) {
  const pdf = new PDFDocument({ autoFirstPage: false, ...options });
  for (let page = 1; page <= pages; page++) pdf.addPage().fontSize(40).text(`Invoice, page ${page}`);
  pdf.end();
  return Buffer.concat(await pdf.toArray());
}

let home: Home;
let reply: string;
let pages: Page[];
let text: string;
beforeAll(async () => {
  const photo = await sharp({ create: { width: 90, height: 60, channels: 3, background: "black" } })
    .jpeg()
    .toBuffer();
  const invoice = await pdfOf(2);
  const files = [
    ["Camera", "photo", "Front.jpg", photo],
    ["Camera", "receipt", "Shop invoice.pdf", invoice],
    ["Camera", "manual", "Manual.txt", "Press the button"],
    ["Lens", "receipt", "Shop invoice.pdf", invoice],
    ["Ring", "receipt", "Locked.pdf", await pdfOf(1, { userPassword: "secret" })],
    ["Ring", "receipt", "Cut off.pdf", invoice.subarray(0, 200)],
    ["=Watch 腕時計", "receipt", "Order.txt", "Order 55\nOne watch"],
  ] as const;
  home = await startHome({ household }, {}, async ({ api, edit, refs }) => {
    for (const [name, values] of Object.entries(FIELDS)) {
      const fields = Object.entries(values).map(([name, textValue]) => ({ name, type: "text", textValue }));
      await edit(refs[name], { fields });
    }
    for (const [name, type, title, bytes] of files) {
      await api("POST", `/entities/${refs[name]}/attachments`, upload(title, bytes, { type }));
    }
  });
  const details = ["1 High Street\nLeeds", "Policy H-123"];
  const file = await home.file("reporting_export", {
    document: "claim",
    title: "Burglary",
    details,
    valueField: "appraisal",
  });
  reply = file.reply;
  pages = await renderPdf(file.bytes, 1);
  text = pages.map((page) => page.text).join("\n");
});
afterAll(() => home.close());

test("it has the owner's details, each lost thing as it was valued on the day, totals and a place to sign", () => {
  expect(reply).toContain(
    "Claim of 4 lines: replacement cost 5300.50 EUR, estimated present value 4800.50, paid 1600.00.",
  );
  expect(reply).toMatch(/claim-burglary-[\d-]+\.pdf/);
  expect(text).toMatch(/^Burglary\n.*\n1 High Street\nLeeds\nPolicy H-123/);
  expect(text).toMatch(/2 Camera.*SN-1.*4\.0 years.*800\.00 1,000\.00 500\.00\s8-year life/s);
  expect(text).toMatch(/Ring.*500\.00 4,000\.50 4,000\.50\sappraised/s);
  expect(text).toContain("Total of 4 lines, EUR 1,600.00 5,300.50 4,800.50");
  expect(text).toContain("Signature Name Date");
  expect(text).not.toMatch(/Desk|4711|9922|is:lost|Manual/);
  for (const page of pages) expect(Math.min(...Object.values(inkIn(page, [0, 0, ...page.sizeMm])))).toBeGreaterThan(10);
});

test("photos and every page of a receipt are captioned exhibits, and a shared receipt is shown once", () => {
  expect(text).toMatch(/Exhibit 1 \(receipt\): Order.txt\nOrder 55\nOne watch/);
  expect(text).toContain("Exhibit 2 (photo): Front.jpg");
  expect(text).toContain("Exhibit 3 (receipt): Shop invoice.pdf\nIts page 2 of 2");
  expect(text.match(/Receipt 3/g)).toHaveLength(2);
  expect(pages.reduce((count, { images }) => count + images, 0)).toBe(3);
});

test("it names the lines that lack proof, and a locked or damaged receipt", () => {
  for (const said of [text, reply]) {
    expect(said).toContain("No photo or receipt: line 4.");
    expect(said).toContain("No photo: lines 1, 3.");
    expect(said).toContain("No price, so nothing is claimed yet: line 1.");
    expect(said).toMatch(/Locked.pdf, line 4\) cannot be shown.*password/);
    expect(said).toMatch(/Cut off.pdf, line 4\) cannot be shown.*damaged/);
  }
});

test("the workbook has the same lines, and no columns for importing", async () => {
  const { bytes } = await home.file("reporting_export", { document: "claim", format: "xlsx" });
  const [{ data }, summary] = await readWorkbook(bytes);
  const rows = data.slice(1).map((row) => Object.fromEntries(data[0].map((title, at) => [title, row[at]])));
  expect(data[0].join()).not.toContain("HB.");
  expect(rows.map((row) => row.Item)).toEqual(["=Watch 腕時計", "Camera", "Lens", "Ring"]);
  expect(rows[1]).toMatchObject({
    "No.": 2,
    Bought: new Date("2020-03-01"),
    "Age (years)": 4,
    "Depreciation (EUR)": 500,
    "Estimated present value (EUR)": 500,
    Receipts: "Exhibit 3: Shop invoice.pdf",
  });
  expect(summary.data).toContainEqual(["Replacement cost (EUR)", 1800]);
});

test("a filter finds lost things too, and the reply names what is claimed but not lost", async () => {
  const said = await home.text("reporting_export", { document: "claim", format: "xlsx", where: "in:Study" });
  expect(said).toMatch(/Claim of 5 lines.*not marked lost: Desk\./s);
});

test.each(["pdf", "xlsx"])("an inventory as %s can go by appraisals too", async (format) => {
  const said = await home.text("reporting_export", { where: "name:Ring is:lost", valueField: "Appraisal", format });
  expect(said).toContain("1 item (1 sold, lost or archived), worth 4000.50 EUR");
});

test.each([
  [{ valueField: "Guess" }, '"Guess" of "Ring" is "4k", which is not one amount in EUR'],
  [{ valueField: "Apraisal" }, 'Did you mean "Appraisal"'],
  [{ valueField: "serial" }, "takes a custom field"],
  [{ format: "csv" }, "comes as pdf or xlsx"],
])("%j is refused", async (args, message) => {
  await expect(home.text("reporting_export", { document: "claim", ...args })).rejects.toThrow(message);
});

test("from the loss to the claim, which is not written if Homebox stops giving files", async () => {
  const { text: call, api, proxy, homebox } = await session({ household });
  await api("POST", `/entities/${homebox.refs.Desk}/attachments`, upload("r.txt", "Paid", { type: "receipt" }));
  await expect(call("reporting_export", { document: "claim" })).rejects.toThrow("Nothing is marked lost");
  await call("items_edit", { ids: ["Desk"], set: { lost: "fire" } });
  expect(await call("reporting_export", { document: "claim" })).toMatch(/^Claim of 1 line.* 90\.00 EUR.*1 exhibit/);
  proxy.setRule(({ path }) => path.includes("/attachments/") && { status: 404 });
  expect(await call("reporting_export", { document: "claim" })).toContain("Homebox could not give the file");
  proxy.setRule(({ path }) => path.includes("/attachments/") && { status: 502 });
  await expect(call("reporting_export", { document: "claim" })).rejects.toThrow("502");
});
