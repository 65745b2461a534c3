import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { scalar } from "../../overrides/shared/arguments.ts";
import { Failure } from "../../src/base/failure.ts";
import { coerceArguments } from "../../src/mcp/coerce.ts";
import { serveAndConnect, tool } from "./fixture.ts";

const input = z
  .object({
    name: z.string().max(20),
    price: z.number().min(0),
    limit: z.int().max(50),
    insured: z.boolean(),
    format: z.enum(["pdf", "xlsx"]),
    kinds: z.array(z.enum(["photo", "receipt"])),
    tags: z.array(z.string()).max(3),
    parentId: z.string().nullable(),
    value: scalar,
    extra: z.record(z.string(), z.unknown()),
    items: z.array(z.object({ name: z.string(), quantity: z.number().optional() })),
  })
  .partial();
const echo = tool("echo", async (args) => JSON.stringify(args), { input });

describe("arguments as clients send them", () => {
  test.each([
    [
      { price: " 12.50 ", limit: "7", insured: "TRUE" },
      { price: 12.5, limit: 7, insured: true },
    ],
    [
      { price: 0, insured: false },
      { price: 0, insured: false },
    ],
    [
      { name: 1234, insured: "no" },
      { name: "1234", insured: false },
    ],
    [{ name: null, price: "", limit: "null", tags: null, extra: "", format: "" }, {}],
    [{ name: "null" }, { name: "null" }],
    [{ name: "🔧".repeat(20) }, { name: "🔧".repeat(20) }],
    [
      { format: " PDF", kinds: "Photo, receipt" },
      { format: "pdf", kinds: ["photo", "receipt"] },
    ],
    [{ tags: '["a", "b"]' }, { tags: ["a", "b"] }],
    [{ tags: "Nuts, bolts" }, { tags: ["Nuts, bolts"] }],
    [{ tags: "[old] drill" }, { tags: ["[old] drill"] }],
    [{ tags: ["a", "", null] }, { tags: ["a"] }],
    [{ tags: [""] }, {}],
    [{ tags: [] }, { tags: [] }],
    [{ parentId: null }, { parentId: null }],
    [{ parentId: "" }, {}],
    [{ value: 5 }, { value: 5 }],
    [{ value: "007" }, { value: "007" }],
    [{ extra: '{"a":null}' }, { extra: { a: null } }],
    [{ items: { name: "Saw", quantity: "2" } }, { items: [{ name: "Saw", quantity: 2 }] }],
    [{ items: ['{"name":5,"quantity":null}'] }, { items: [{ name: "5" }] }],
  ])("%j", async (given, wanted) => {
    const { json } = await serveAndConnect([echo]);
    expect(await json("echo", given)).toEqual(wanted);
    expect(await json("tools_read", { name: "echo", arguments: JSON.stringify(given) })).toEqual(wanted);
  });

  test.each([
    [{ price: "1,234" }, 'price must be a plain number, such as 1234.5, not "1,234".'],
    [{ price: "$5" }, "price must be a plain number"],
    [{ price: "0x10" }, "price must be a plain number"],
    [{ price: "1e999" }, "price must be a plain number"],
    [{ price: true }, "price must be a plain number"],
    [{ price: -1 }, "price must be at least 0, not -1."],
    [{ limit: 2.5 }, "limit must be a whole number"],
    [{ limit: "51" }, "limit must be at most 50, not 51."],
    [{ insured: "maybe" }, "insured must be true or false"],
    [{ name: ["a"] }, "name must be text, not a list."],
    [{ name: 2 ** 64 }, "name came as a number too long to keep its digits"],
    [{ name: "x".repeat(21) }, "name is too long: the limit is 20 characters."],
    [{ format: "doc" }, 'format must be one of pdf, xlsx, not "doc".'],
    [{ tags: "['a', 'b']" }, "tags must be a list, and this text is not valid JSON."],
    [{ tags: ["a", "b", "c", "d"] }, "tags has 4 entries: the limit is 3."],
    [{ prise: 1 }, 'Unknown argument "prise". Did you mean "price"?'],
    [{ constructor: 1 }, 'Unknown argument "constructor".'],
    [{ items: [{ name: "a" }, { name: "b", quantiy: 1 }] }, '"items[1].quantiy". Did you mean "quantity"?'],
    [{ items: [{ name: "" }] }, "items[0].name is required."],
    [{ items: "Saw" }, "items[0] must be a JSON object with keys from: name, quantity."],
  ])("refuses %j", async (given, message) => {
    const { call } = await serveAndConnect([echo]);
    expect(await call("echo", given)).toMatchObject({ isError: true, text: expect.stringContaining(message) });
  });
});

describe("for any schema", () => {
  const settings = { seed: 7, numRuns: 500 };
  const text = fc.string({ unit: "grapheme", minLength: 1 });
  /** A schema with a value that fits it. */
  const { object: typed } = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      text.map((value) => [{ type: "string" }, value]),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => [{ type: "number" }, value + 0]),
      fc.maxSafeInteger().map((value) => [{ type: "integer" }, value]),
      fc.boolean().map((value) => [{ type: "boolean" }, value]),
      fc
        .tuple(tie("any"), fc.nat(3))
        .map(([[items, value], count]) => [{ type: "array", items }, Array(count).fill(value)]),
      tie("object"),
    ),
    object: fc
      .dictionary(fc.stringMatching(/^[a-z]{1,5}$/), tie("any"), { maxKeys: 4 })
      .map((entries) => [
        { type: "object", properties: mapValues(entries, ([schema]) => schema) },
        mapValues(entries, ([, value]) => value),
      ]),
  }));

  function mapValues(object, change) {
    return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
  }

  function sentAsText(value, coins) {
    if (typeof value === "string") return value;
    const within = (entry) => sentAsText(entry, coins);
    const inner = Array.isArray(value)
      ? value.map(within)
      : typeof value === "object"
        ? mapValues(value, within)
        : value;
    return coins.next().value ? JSON.stringify(inner) : inner;
  }

  test("a right value survives, whichever of its parts come as JSON text", () => {
    fc.assert(
      fc.property(typed, fc.infiniteStream(fc.boolean()), ([schema, value], coins) => {
        expect(coerceArguments(value, schema)).toEqual(value);
        expect(coerceArguments(sentAsText(value, coins), schema)).toEqual(value);
      }),
      settings,
    );
  });

  test("null and empty text are the same as leaving an argument out", () => {
    fc.assert(
      fc.property(typed, fc.constantFrom(null, ""), ([schema, value], blank) => {
        expect(
          coerceArguments(
            mapValues(value, () => blank),
            schema,
          ),
        ).toEqual({});
      }),
      settings,
    );
  });

  test("anything at all is refused plainly, or becomes a value that needs no more coercing", () => {
    const anything = fc.oneof(fc.jsonValue(), fc.json());
    fc.assert(
      fc.property(fc.constantFrom(...Object.keys(echo.input.properties)), anything, (key, value) => {
        let coerced: unknown;
        try {
          coerced = coerceArguments({ [key]: value }, echo.input);
        } catch (error) {
          return void expect(error).toBeInstanceOf(Failure);
        }
        expect(coerceArguments(coerced, echo.input)).toEqual(coerced);
      }),
      { ...settings, numRuns: 3000 },
    );
  });
});
