import { describe, expect, test } from "vitest";
import { sharedSession } from "../support/session.ts";

async function householdOf(names: string) {
  const { text } = await sharedSession();
  await text("items_add", { items: names.split("|").map((name) => ({ name })) });
  /** The names of the confident hits. */
  return async (q: string) => {
    const reply = await text("items_search", { q });
    return /^\d+ items?/m.test(reply)
      ? [...reply.matchAll(/^\d{3}-\d{3} ([^|\n]+)/gm)].map(([, name]) => name.trim())
      : [];
  };
}

describe("a household that mostly writes English", async () => {
  const hits = await householdOf(
    "إبريق شاي|מַבְרֵג|کیف چرمی|Akkuschrauber|المكنسة الكهربائية|שֻׁלְחָן|מנורות|مصباح ٢٤٠|كتاب‌ها|" +
      "Bosch microphone|Portable heater|PlayStation|Keyboard|Screwdriver|Lavavajillas|Preschool games|Ladder|Blanket",
  );

  test.each([
    ["ابريق", "إبريق شاي"],
    ["الابريق", "إبريق شاي"],
    ["كيف", "کیف چرمی"],
    ["مكنسة", "المكنسة الكهربائية"],
    ["مکنسه", "المكنسة الكهربائية"],
    ["240", "مصباح ٢٤٠"],
    ["کتاب", "كتاب‌ها"],
    ["מברג", "מַבְרֵג"],
    ["המברגים", "מַבְרֵג"],
    ["שולחן", "שֻׁלְחָן"],
    ["מנורה", "מנורות"],
    ["Schrauber", "Akkuschrauber"],
  ])("%s finds %s", async (q, name) => expect(await hits(q)).toEqual([name]));

  test.each(["phone", "table", "station", "board", "driver", "vajillas", "school", "ثلاجة", "מקרר"])(
    "%s, which it lacks, is no confident hit",
    async (q) => expect(await hits(q)).toEqual([]),
  );
});

describe("a household that writes German, Dutch or Swedish", async () => {
  const hits = await householdOf(
    "Lampe|Deckenlampe|Kreissäge|Boormachine|Tuinslang|Dammsugare|Gartenschlauch|Türöffner automatisch|Hering",
  );

  test.each([
    ["Lampe", ["Lampe", "Deckenlampe"]],
    ["Säge", ["Kreissäge"]],
    ["slang", ["Tuinslang"]],
    ["sugare", ["Dammsugare"]],
    ["Tisch", []],
    ["Ring", []],
    ["Garten", []],
  ])("%s finds %j", async (q, names) => expect(await hits(q)).toEqual(names));
});
