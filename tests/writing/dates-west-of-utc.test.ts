import { describe, expect, test } from "vitest";
import { named, session } from "../support/session.ts";

const dates = { purchaseDate: "2024-03-01", warrantyExpires: "2031-01-01" };
const dayBefore = { purchaseDate: "2024-02-29", warrantyExpires: "2030-12-31" };

describe.each([
  { database: "postgres", utcOffsetHours: -5, shown: dayBefore },
  { database: "postgres", utcOffsetHours: 2, shown: dates },
  { database: "sqlite", utcOffsetHours: -5, shown: dates },
] as const)("Homebox on $database, $utcOffsetHours hours from UTC", ({ shown, ...options }) => {
  async function withDrill() {
    const opened = await session(options);
    const { id } = await opened.api("POST", "/entities", { name: "Drill", quantity: 1 });
    await opened.homebox.edit(id, dates);
    return opened;
  }

  test("dates read as they were entered, and no edit or undo moves them", async () => {
    const { text, undo, homebox, writes } = await withDrill();
    expect(await text("items_search", { where: "purchaseDate:2024-03-01" })).toContain("Drill");
    for (const notes of ["One", "Two"]) await text("items_edit", { ids: ["Drill"], set: { notes } });
    expect(writes()).toHaveLength(2);
    const reply = await text("items_edit", { ids: ["Drill"], set: { purchaseDate: "2025-06-01" } });
    expect(reply).toContain("purchaseDate: 2024-03-01 → 2025-06-01\n");
    await undo(reply);
    expect(await named(homebox, "Drill")).toMatchObject(shown);
  });

  test("dates of maintenance, and of a thing that is deleted and brought back, stay too", async () => {
    const { text, confirmed, undo, homebox } = await withDrill();
    await text("maintenance_log", { id: "Drill", name: "Oil", scheduledDate: dates.warrantyExpires });
    await text("maintenance_log", { id: "Drill", name: "Oil", completedDate: dates.purchaseDate });
    const entries = async () =>
      (await homebox.api("GET", "/maintenance?status=both")).flatMap((one) => [one.scheduledDate, one.completedDate]);
    expect((await entries()).filter(Boolean).sort()).toEqual(Object.values(shown));
    await undo(await confirmed("items_remove", { ids: ["Drill"], permanent: true }));
    expect((await entries()).filter(Boolean).sort()).toEqual(Object.values(shown));
    expect(await named(homebox, "Drill")).toMatchObject(shown);
    expect(await text("items_get", { id: "Drill" })).toContain("2031-01-01");
  });
});
