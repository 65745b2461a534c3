import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "../../src/base/failure.ts";
import { isUnreachableFromPhone } from "../../src/labels/label.ts";
import { cornerOf, labelsPerPage, stockFor } from "../../src/labels/stock.ts";

test.each([
  ["5260", "Avery 5160"],
  ["avery5160", "Avery 5160"],
  ["Avery Zweckform L4737REV-25", "Avery L4737"],
  ["avery_l7160", "Avery L7160"],
  ["Avery J8160", "Avery L7160"],
  ["8160", "Avery 5160"],
  ["J8163", "Avery L7163"],
  ["62 x 29 mm", "Brother 62x29"],
  ["brother-62x29", "Brother 62x29"],
  ["Brother DK-11209", "Brother 62x29"],
  ["Dymo 99012", "Dymo 99012"],
  ["A4", "plain A4"],
])("%s is %s", (typed, name) => {
  expect(stockFor(typed).name).toBe(name);
});

test.each([
  ["57x32", { page: [57, 32], count: [1, 1] }],
  ["57mm × 32mm", { page: [57, 32] }],
  ['4" x 2"', { page: [101.6, 50.8] }],
  ["5,7x3,2 cm", { page: [57, 32] }],
  ["70x37 on A4", { count: [3, 8], margin: [0, 0.5] }],
  ["70x37mm, 3x8, A4", { count: [3, 8] }],
  ["60x30 a4 gap=2x0 margin=10x20", { count: [3, 8], margin: [10, 20], gap: [2, 0] }],
  ["2x1in 2x3 page 4x6", { page: [101.6, expect.closeTo(152.4)], count: [2, 3] }],
])("%s is read as dimensions", (typed, stock) => {
  expect(stockFor(typed)).toMatchObject(stock);
});

test.each([
  ["70x37 4x8 a4", "does not fit"],
  ["70x37 3x8 a4 margin 5x0", "does not fit"],
  ["70x37 3x8", "which paper"],
  ["4x2", "under 10 mm"],
  ["70x37 a4 sideways", "not a known stock"],
])("%s is refused", (typed, message) => {
  expect(() => stockFor(typed)).toThrow(message);
});

test("whatever is typed is refused in words, or keeps every label on its page", () => {
  const pair = fc.tuple(fc.nat(120), fc.nat(40)).map((sides) => sides.join("x"));
  const word = fc.oneof(
    pair,
    pair,
    pair.map((text) => `gap ${text}`),
    pair.map((text) => `margin ${text}`),
    fc.constantFrom("a4", "letter", "in", "x"),
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
      let stock: ReturnType<typeof stockFor>;
      try {
        stock = stockFor(words.join(" "));
      } catch (error) {
        return error instanceof Failure;
      }
      const first = cornerOf(stock, 0);
      const last = cornerOf(stock, labelsPerPage(stock) - 1);
      return [0, 1].every((axis) => first[axis] > -0.1 && last[axis] + stock.label[axis] < stock.page[axis] + 0.1);
    }),
    { seed: 3, numRuns: 3000 },
  );
});

test.each([
  ["http://localhost:7745", true],
  ["http://127.0.0.1", true],
  ["http://[::1]:7745", true],
  ["http://homebox:7745", true],
  ["http://host.docker.internal:7745", true],
  ["http://192.168.1.20:7745", false],
  ["http://nas.local", false],
  ["https://homebox.example.com", false],
])("a phone cannot open %s: %s", (url, expected) => {
  expect(isUnreachableFromPhone(url)).toBe(expected);
});
