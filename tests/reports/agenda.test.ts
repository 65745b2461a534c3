import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { addDays, localDay } from "../../src/base/dates.ts";
import jobs from "../fixtures/household/jobs.json" with { type: "json" };
import { type Home, sectionOf, startHome } from "../support/reports.ts";

const answerTo = (id: string) => jobs.find((job) => job.id === id)?.answer;

describe("on the sample household", () => {
  let home: Home;
  beforeAll(async () => {
    home = await startHome({ household: true });
  });
  afterAll(() => home.close());

  test("warranties that end in 90 days", async () => {
    const rows = sectionOf(await home.text("reporting_agenda", { from: "2027-01-02", days: 90 }), "Warranties ending");
    const found = rows.map(([name, , expires]) => ({ name, expires }));
    expect(found).toEqual(expect.arrayContaining(answerTo("warranties-90-days")));
    expect(found.map(({ expires }) => expires)).toEqual(answerTo("warranties-90-days").map(({ expires }) => expires));
  });

  test("maintenance due in 30 days", async () => {
    const reply = await home.text("reporting_agenda", { from: "2027-01-02" });
    const due = sectionOf(reply, "Maintenance due").map(([item, place, task, date]) => ({ item, place, task, date }));
    expect(due).toEqual(answerTo("maintenance-due").due);
    expect(reply).toContain("Maintenance overdue: none.");
  });

  test("says how to record loans and minimums where there are none", async () => {
    const reply = await home.text("reporting_agenda");
    expect(reply).toMatch(/Loans out: none recorded.*lentTo/);
    expect(await home.text("reporting_agenda", { from: "today" })).toBe(reply);
    expect(reply).toMatch(/Low stock: no minimums recorded.*minStock/);
    expect(reply).toContain(`From ${localDay()} to ${addDays(localDay(), 30)}.`);
  });

  test("a day that does not exist is refused", async () => {
    await expect(home.text("reporting_agenda", { from: "2027-02-30" })).rejects.toThrow("from must be a real day");
  });
});

describe("what is due", () => {
  const task = (name: string, scheduledDate: string, more = {}) => [{ name, scheduledDate, ...more }];
  const items = [
    { name: "First day", warrantyExpires: "2030-01-10", maintenance: task("Oil", "2030-01-10") },
    {
      name: "Last day",
      warrantyExpires: "2030-01-20",
      maintenance: task("Done", "2030-01-12", { completedDate: "2030-01-01" }),
    },
    {
      name: "Outside",
      warrantyExpires: "2030-01-21",
      maintenance: task("Filter", "2030-01-09", { description: "Repeats every 3 months" }),
    },
    { name: "Forever", warrantyExpires: "2030-01-15", lifetimeWarranty: true },
    {
      name: "Sold",
      warrantyExpires: "2030-01-15",
      soldPrice: 5,
      maintenance: task("Wash", "2030-01-01"),
      fields: { "Lent to": "Al" },
    },
    { name: "Drill", fields: { "Lent to": "Sam", "Due back": "2030-01-03" } },
    { name: "Tent", fields: { "lent to": "Kim", "Due back": "after Easter" } },
    { name: "Filters", quantity: 1, fields: { "Min stock": 4 } },
    { name: "Bulbs", quantity: 4, fields: { "Min stock": 4 } },
  ].map((item) => ({ ...item, ref: item.name, location: "Shed" }));
  const span = { from: "2030-01-10", days: 10 };

  test("both ends count, and each row says where the thing is", async () => {
    const home = await startHome({ household: { locations: ["Shed"], items } });
    const reply = await home.text("reporting_agenda", span);
    const narrowed = await home.text("reporting_agenda", { ...span, where: "name:Bulbs" });
    await home.close();
    expect(sectionOf(reply, "Warranties ending")).toEqual([
      ["First day", "Shed", "2030-01-10"],
      ["Last day", "Shed", "2030-01-20"],
    ]);
    expect(sectionOf(reply, "Maintenance overdue")).toEqual([
      ["Outside", "Shed", "Filter", "2030-01-09", "1 day late", "every 3 months"],
    ]);
    expect(sectionOf(reply, "Maintenance due")).toEqual([["First day", "Shed", "Oil", "2030-01-10"]]);
    expect(sectionOf(reply, "Loans out")).toEqual([
      ["Drill", "Shed", "lent to Sam", "due 2030-01-03", "7 days late"],
      ["Tent", "Shed", "lent to Kim", "due after Easter", "not YYYY-MM-DD, so not checked"],
    ]);
    expect(sectionOf(reply, "Low stock")).toEqual([["Filters", "Shed", "1 of min 4"]]);
    expect(narrowed).toContain("Loans out: none.\nLow stock: none.");
  });

  test("what expires in a day, month or year that overlaps the window, and what already has", async () => {
    const dates = {
      Milk: { Expires: "2030-01-10" },
      Pills: { "Use by": "01/2030" },
      Wine: { "Drink by": "2030" },
      Flares: { Expiry: "2029-12" },
      Rice: { "Best before": "2030-02" },
      Jam: { Expires: "03/04/2030" },
    };
    const items = Object.entries(dates).map(([name, fields]) => ({ name, ref: name, location: "Shed", fields }));
    const home = await startHome({ household: { locations: ["Shed"], items } });
    const reply = await home.text("reporting_agenda", span);
    await home.close();
    expect(sectionOf(reply, "Expiring")).toEqual([
      ["Milk", "Shed", "2030-01-10"],
      ["Pills", "Shed", "01/2030"],
      ["Wine", "Shed", "2030"],
      ["Jam", "Shed", "03/04/2030", "not YYYY-MM-DD, so not checked"],
    ]);
    expect(sectionOf(reply, "Already expired")).toEqual([["Flares", "Shed", "2029-12"]]);
  });

  test("a repeat that was ticked off in Homebox comes due again, until it is stopped", async () => {
    const done = (name: string, completedDate: string) => ({ name, completedDate, description: "Repeats every year" });
    const maintenance = [done("Service", "2020-03-01"), done("Service", "2021-03-05"), done("Bleed", "2021-04-01")];
    const items = [{ name: "Boiler", ref: "boiler", location: "Shed", maintenance }];
    const home = await startHome({ household: { locations: ["Shed"], items } }, { READONLY: "N" });
    onTestFinished(home.close);
    const due = async () =>
      sectionOf(await home.text("reporting_agenda", { from: "2022-01-01", days: 900 }), "Maintenance due").map((row) =>
        row.slice(2),
      );
    expect(await due()).toEqual([
      ["Service", "2022-03-05", "every 1 year", "last done 2021-03-05"],
      ["Bleed", "2022-04-01", "every 1 year", "last done 2021-04-01"],
    ]);
    await home.text("maintenance_log", { id: "Boiler", name: "service", completedDate: "2022-03-09" });
    await home.text("maintenance_log", { id: "Boiler", name: "Bleed", repeatEvery: "never" });
    expect(await due()).toEqual([["Service", "2023-03-09", "every 1 year"]]);
  });

  test("with Homebox down, maintenance is unknown rather than empty", async () => {
    const home = await startHome({ household: { locations: ["Shed"], items }, standIn: true });
    await home.text("reporting_agenda", span);
    await home.homebox.close();
    const reply = await home.text("reporting_agenda", span);
    await home.close();
    expect(reply).toContain("Maintenance is unknown");
    expect(reply).not.toContain("Maintenance due");
    expect(sectionOf(reply, "Warranties ending")).toHaveLength(2);
  });
});
