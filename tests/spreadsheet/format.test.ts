import fc from "fast-check";
import { expect, test } from "vitest";
import { fieldValue } from "../../src/inventory/thing.ts";
import * as format from "../../src/spreadsheet/format.ts";

const OPTIONS = { seed: 5, numRuns: 2000 };
const text = fc.string({ unit: fc.constantFrom(..."ab 012E\\/;#='+-@\t\n界") });
const name = text.map((typed) => typed.trim()).filter(Boolean);

test("a guarded cell never opens as a formula, and comes back as it was", () => {
  fc.assert(
    fc.property(text, (typed) => {
      expect(format.guard(typed)).not.toMatch(/^\s*[=+\-@]/);
      expect(format.unguard(format.guard(typed))).toBe(typed);
    }),
    OPTIONS,
  );
  expect(format.unguard("'Tis the season")).toBe("'Tis the season");
});

test("names come back from paths and lists, whatever separators they hold", () => {
  fc.assert(
    fc.property(fc.array(fc.array(name, { minLength: 1, maxLength: 3 }), { maxLength: 3 }), (paths) => {
      expect(format.splitPath(format.joinPath(paths.flat()))).toEqual(paths.flat());
      expect(format.splitList(format.joinList(paths.flat()))).toEqual(paths.flat());
      expect(format.splitPaths(format.joinPaths(paths))).toEqual(paths);
    }),
    OPTIONS,
  );
  expect(format.splitPath("Garage /C:\\Parts/ Shelf 1")).toEqual(["Garage", "C:\\Parts", "Shelf 1"]);
});

test("custom fields come back with their names and types, repeated and blank ones too", () => {
  const field = fc.record({
    name: fc.oneof(name, fc.constantFrom("Size", "Size #2")),
    type: fc.constantFrom("text", "number", "boolean"),
    textValue: text,
    numberValue: fc.integer(),
    booleanValue: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(field, { maxLength: 5 }), (fields) => {
      const { cells, types } = format.writeFields(fields);
      const typeOf = format.fieldTypesOf(types);
      const read = [...cells]
        .filter(([header, cell]) => cell || typeOf.has(header))
        .map(([header, cell]) => [format.fieldNameOf(header), typeOf.get(header) ?? "text", cell]);
      expect(read).toEqual(fields.map((one) => [one.name, one.type, String(fieldValue(one))]));
    }),
    OPTIONS,
  );
});
