import fc from "fast-check";
import { expect, test } from "vitest";
import { sampleHousehold } from "../support/homebox.ts";
import { sharedSession } from "../support/session.ts";

const { call, homebox, writes } = await sharedSession({ household: true });
const ids = Object.values(homebox.refs);

test("any reference is found, or refused in words, and a preview writes nothing", async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "/",
      " > ",
      "\\",
      "#",
      "-",
      "000-0",
      "87",
      "http://",
      "box.example/a/",
      "/item/",
      "%",
      "%zz",
      "?",
      " ",
    ),
    fc.constantFrom("__proto__", "constructor", "(", "[", "*", "\u0000", "\ud800", "9".repeat(30), "é", "İ"),
    fc.constantFrom(...sampleHousehold.locations.flatMap((path) => path.split("/"))),
    fc.constantFrom(...ids).chain((id) => fc.constantFrom(id, id.slice(0, -1), id.toUpperCase())),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const reference = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.asyncProperty(reference, async (id) => {
      const replies = [await call("items_path", { id }), await call("items_remove", { ids: [id], permanent: true })];
      for (const { text } of replies) expect(text).not.toMatch(/Unexpected fault/);
    }),
    { seed: 1, numRuns: 150 },
  );
  expect(writes()).toEqual([]);
});

test("a thing's whole path finds it, in any case and with any separator", async () => {
  const items = sampleHousehold.items.filter(({ location, name }) => location && !/[/>]/.test(name));
  const isOnly = (item) =>
    items.filter(({ name, location }) => name === item.name && location === item.location).length === 1;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...items.filter((item) => !item.parent && isOnly(item))),
      fc.constantFrom("/", " / ", " > "),
      fc.constantFrom("toUpperCase", "toLowerCase", "toString"),
      async ({ ref, name, location }, separator, recase) => {
        const id = [...location.split("/"), name].join(separator)[recase]();
        expect(JSON.parse((await call("items_path", { id })).text).at(-1).id).toBe(homebox.refs[ref]);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
