import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Failure } from "../../src/base/failure.ts";
import { readDay } from "../../src/import/days.ts";
import { readNumber } from "../../src/import/numbers.ts";
import { readTables } from "../../src/import/read.ts";
import { listingOf } from "../../src/import/sheets.ts";

const RUNS = { seed: 6, numRuns: 300 };

/** The values of a one-column sheet, or the refusal. */
function column(heading: string, cells: string[]) {
  const lines = [["Name", heading], ...cells.map((cell) => ["Thing", cell])].map((row, at) => ({
    number: at + 1,
    cells: row,
  }));
  try {
    return listingOf({ tables: [{ lines }], notes: [] }, {}).rows.map(
      ({ values }) => values.purchasePrice ?? values.purchaseDate,
    );
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
}

describe("numbers", () => {
  const locales = fc.constantFrom("en-US", "en-IN", "de-DE", "de-CH", "fr-FR", "sv-SE", "pt-BR", "nl-NL", "pl-PL");
  const styles = fc.constantFrom(
    {},
    { useGrouping: false },
    ...["USD", "EUR", "GBP", "CHF"].map((currency) => ({ style: "currency", currency })),
  );
  const amounts = fc.oneof(
    fc.nat(9999),
    fc.nat(1e9).map((cents) => cents / 100),
  );

  test("a column in any country's format is read right, or refused as ambiguous", () => {
    fc.assert(
      fc.property(locales, styles, fc.array(amounts, { minLength: 1, maxLength: 4 }), (locale, style, values) => {
        const read = column("Price", values.map(new Intl.NumberFormat(locale, style).format));
        if (typeof read === "string" && values.every(Number.isInteger)) expect(read).toContain("is ambiguous");
        else expect(read).toEqual(values);
      }),
      RUNS,
    );
  });

  test("an amount in any currency that Intl knows is read", () => {
    for (const currency of Intl.supportedValuesOf("currency"))
      expect(readNumber(`${currency} 1250`, "point"), currency).toBe(1250);
  });

  test("whatever is read has the cell's own digits", () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(..."0123456789.,' $-"), maxLength: 9 }),
        fc.constantFrom("point", "comma"),
        (text, decimal) => {
          const digits = (any: string) => any.replace(/\D/g, "").replace(/^0+|0+$/g, "");
          const number = readNumber(text, decimal);
          if (number !== undefined) expect(digits(number.toFixed(9).slice(0, 16))).toBe(digits(text));
        },
      ),
      { ...RUNS, numRuns: 3000 },
    );
  });

  test.each([
    ["0,125", 0.125],
    [".5", 0.5],
    ["1.2E+03", 1200],
    ["１２", 12],
    ["$1,500", 1500],
    ["12,-", 12],
    ["3x", 3],
    ["12.75 KWD", 12.75],
    ["AED 129.90", 129.9],
    ["1.299,90 TL", 1299.9],
    ["RM 12.90", 12.9],
    ["Rp 1.500.000", 1_500_000],
    ["18,700円", 18_700],
    ["R 1 299,00", 1299],
    ["249:-", 249],
    ["Rs.750/-", 750],
    ["0.375", 0.375],
    ["0.0023", 0.0023],
    ["20 euros", 20],
    ["ca. 20", 20],
    ["free", undefined],
    ["$ -", undefined],
  ])("%s is %s", (text, value) => expect(column("Price", [text])).toEqual([value]));

  test.each([
    "1,2,3",
    "12 34",
    "1.2.3",
    "10-20",
    "5k",
    "2 kg",
    "50%",
    "1/2",
    "(5)",
    "-5",
    "NaN",
    "Infinity",
    "1e99",
    "0x10",
    "$",
    "#DIV/0!",
  ])("%s is left empty", (text) => expect(column("Price", [text])).toEqual([undefined]));
});

describe("dates", () => {
  const days = fc.date({ min: new Date("1975-01-01"), max: new Date("2045-01-01"), noInvalidDate: true });
  const locales = fc.constantFrom(
    "en-US",
    "en-GB",
    "de-DE",
    "fr-FR",
    "es-ES",
    "it-IT",
    "nl-NL",
    "sv-SE",
    "ja-JP",
    "pt-BR",
  );
  const formats = fc.constantFrom(
    {},
    { day: "2-digit", month: "2-digit", year: "numeric", hour: "2-digit", minute: "2-digit" },
    { day: "numeric", month: "long", year: "numeric" },
    { day: "numeric", month: "short", year: "numeric" },
  );

  test("a column in any country's format is read right, or refused as ambiguous", () => {
    fc.assert(
      fc.property(locales, formats, fc.array(days, { minLength: 1, maxLength: 3 }), (locale, format, dates) => {
        const read = column(
          "Bought",
          dates.map(new Intl.DateTimeFormat(locale, { ...format, timeZone: "UTC" }).format),
        );
        if (typeof read === "string" && dates.every((date) => date.getUTCDate() <= 12))
          expect(read).toContain("is ambiguous");
        else expect(read).toEqual(dates.map((date) => date.toISOString().slice(0, 10)));
      }),
      RUNS,
    );
  });

  test("whatever is read is a real day", () => {
    const piece = fc.oneof(fc.nat(40).map(String), fc.constantFrom("2024", "1999", "feb", "Sept", "/", "-", ".", " "));
    fc.assert(
      fc.property(
        fc.array(piece, { minLength: 3, maxLength: 6 }),
        fc.constantFrom("dmy", "mdy", "ymd"),
        (pieces, order) => {
          const day = readDay(pieces.join(""), order);
          if (day) expect(new Date(day).toISOString().slice(0, 10)).toBe(day);
        },
      ),
      { ...RUNS, numRuns: 3000 },
    );
  });

  test.each([
    ["2023-04-03T00:00:00+02:00", "2023-04-03"],
    ["2023-04-03 23:30:00 -0500 CDT", "2023-04-03"],
    ["Monday, April 3rd, 2023", "2023-04-03"],
    ["03-Apr-23", "2023-04-03"],
    ["20230403", "2023-04-03"],
    ["45019", "2023-04-03"],
    ["4/4/98", "1998-04-04"],
    ["0001-01-01T00:00:00Z", undefined],
    ["unknown", undefined],
    ["2019", "2019-01-01"],
    ["March 2024", "2024-03-01"],
    ["03/2024", "2024-03-01"],
    ["2024-03", "2024-03-01"],
    ["1905-07-11", "2019-01-01"],
    ["15/03/2566", undefined],
    ["1402/05/12", undefined],
    ["1899-12-30", undefined],
  ])("%s is %s", (text, day) => expect(column("Bought", [text])).toEqual([day]));
});

test("any text is read or refused, never a crash", async () => {
  const piece = fc.constantFrom(
    "Name",
    "Price",
    "HB.custom_types",
    "HB.field.x",
    "Tags",
    ",",
    ";",
    "\t",
    '"',
    "\n",
    "\r",
    " ",
    "1",
    "=",
    "\0",
    "é",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 30, size: "max" }), async (pieces) => {
      const outcome = await readTables(Buffer.from(pieces.join("")), {})
        .then((file) => listingOf(file, {}).rows)
        .catch((error) => error);
      if (!Array.isArray(outcome)) expect(outcome).toBeInstanceOf(Failure);
    }),
    { ...RUNS, numRuns: 2000 },
  );
});
