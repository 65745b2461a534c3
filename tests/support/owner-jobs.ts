import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { encode } from "gpt-tokenizer";
import { phonePhoto } from "../attachments/samples.ts";
import answers from "../fixtures/household/jobs.json" with { type: "json" };
import type { Connected } from "./client.ts";
import type { Args } from "./every-tool.ts";
import type { TestHomebox } from "./homebox.ts";
import { allEntities, changeIn, named, tokenIn } from "./records.ts";

export interface JobResult {
  job: string;
  calls: number;
  /** Of arguments and reply texts. */
  tokens: number;
  problem?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: each answer has its own shape
const answer = (id: string): any => answers.find((job) => job.id === id)?.answer;
const money = (amount: number) => amount.toFixed(2);

function has(reply: string, ...parts: (string | RegExp)[]) {
  for (const part of parts)
    assert(typeof part === "string" ? reply.includes(part) : part.test(reply), `${part} is not in: ${reply}`);
}

/** The 25 everyday jobs, on the sample household, each checked against its known answer or against Homebox itself. */
export async function runOwnerJobs(
  server: Pick<Connected, "call">,
  homebox: TestHomebox,
  inbox: string,
): Promise<JobResult[]> {
  let result: JobResult;
  let images = 0;
  const ask = async (name: string, args: Args = {}) => {
    const { text, isError, content } = await server.call(name, args);
    result.calls++;
    result.tokens += encode(JSON.stringify(args)).length + encode(text).length;
    images = content.filter(({ type }) => type === "image").length;
    assert(!isError, text);
    return text;
  };
  const confirmed = async (name: string, args: Args) => ask(name, { confirm: tokenIn(await ask(name, args)) });
  const record = (ref: string) => homebox.api("GET", `/entities/${homebox.refs[ref]}`);
  const inside = async (name: string) => (await allEntities(homebox)).filter(({ parent }) => parent?.name === name);
  const savedPdf = async (reply: string) =>
    has((await readFile(/Saved to (.+\.pdf)/.exec(reply)?.[1] ?? "")).toString("latin1", 0, 5), "%PDF-");
  const totals = (reply: string, rows: Record<string, number>) =>
    has(reply, ...Object.entries(rows).map(([key, total]) => new RegExp(`${key}\\D+${money(total)}`)));
  const worth = (id: string) => `${answer(id).items} items, worth ${money(answer(id).value)}`;
  await writeFile(join(inbox, "drill.jpg"), await phonePhoto());

  const jobs: Record<string, () => Promise<void>> = {
    "Where is the stud finder": async () =>
      has(await ask("items_search", { q: "stud finder" }), answer("where-nested").path),
    "What is in the red toolbox": async () =>
      has(await ask("items_get", { id: "red toolbox" }), "Contains 6 items", "Hex keys", "Stud finder"),
    "Garage contents and worth": async () => {
      const reply = await ask("items_search", { where: "in:Garage" });
      has(reply, worth("garage-worth"));
      assert.equal(reply.split("\n").length, 1 + answer("garage-worth").items);
    },
    "Spend at REI in 2023": async () => {
      const { total, items } = answer("vendor-year");
      has(await ask("reporting_spend_summary", { where: "vendor:REI bought:2023" }), money(total), ...items);
    },
    "Spend by room": async () =>
      totals(await ask("reporting_spend_summary", { groupBy: "room" }), answer("spend-by-room").byRoom),
    "Spend by month, 2022": async () =>
      totals(
        await ask("reporting_spend_summary", { where: "bought:2022", groupBy: "month" }),
        answer("spend-by-month").byMonth,
      ),
    "Worth of everything": async () => has(await ask("inventory_overview"), money(answer("total-worth").value)),
    "Worth of Electronics and child tags": async () =>
      has(await ask("items_search", { where: "tag:Electronics" }), worth("tag-family-worth")),
    "Warranties ending in 90 days": async () => {
      const reply = await ask("reporting_agenda", { days: 90, from: "2027-01-02" });
      has(reply, ...answer("warranties-90-days").map(({ name, expires }: Args) => new RegExp(`${name}.*${expires}`)));
    },
    "Overdue maintenance: done, rebook": async () => {
      has(await ask("reporting_agenda", { from: "2027-01-10", days: 1 }), /overdue.*\n.*Furnace.*Replace filter/);
      await ask("maintenance_log", {
        id: "Furnace",
        name: "Replace filter",
        completedDate: "2027-01-10",
        repeatEvery: "3 months",
      });
      const entries = await homebox.api("GET", `/entities/${homebox.refs.furnace}/maintenance?status=both`);
      assert.deepEqual(
        entries.filter((entry: Args) => !entry.completedDate).map((entry: Args) => entry.scheduledDate),
        ["2027-04-10"],
      );
    },
    "Over $500, uninsured or no serial": async () => {
      const { notInsured, noSerial, either } = answer("insurance-gaps");
      has(
        await ask("items_search", { where: "price:>500 (-is:insured OR no:serial)", show: ["insured", "serial"] }),
        `${either} items`,
        ...notInsured,
        ...noSerial,
      );
    },
    "Insurer's report": async () => savedPdf(await ask("reporting_export", { format: "pdf" })),
    "Find duplicates": async () =>
      has(
        await ask("reporting_audit"),
        ...answer("duplicate-serials").flatMap(({ items }: { items: string[] }) => items),
      ),
    "Add 8 things from a receipt": async () => {
      const names = [
        "Caulk gun",
        "Putty knife",
        "Drop cloth",
        "Paint tray",
        "Roller frame",
        "Sanding block",
        "Masking tape",
        "Work light",
      ];
      const bought = { parent: "Mudroom", purchaseFrom: "Corner Hardware", purchaseDate: "2027-01-02" };
      await ask("items_add", { items: names.map((name, at) => ({ name, purchasePrice: 4.5 + at, ...bought })) });
      const { purchasePrice, purchaseFrom, quantity } = await named(homebox, "Work light");
      assert.deepEqual([purchasePrice, purchaseFrom, quantity], [11.5, "Corner Hardware", 1]);
    },
    "Add a photo and view it": async () => {
      await ask("items_attach", { ids: ["DeWalt DCD791"], source: "drill.jpg" });
      await ask("items_photo_get", { id: "DeWalt DCD791" });
      assert.equal(images, 1);
    },
    "Move a shelf's 6 things": async () => {
      const before = (await inside("Shed")).length;
      await confirmed("items_edit", { where: 'parent:"Garage/Shelf 1"', set: { parent: "Shed" } });
      assert.equal((await inside("Shed")).length, before + 6);
    },
    "Tag a subtree": async () => {
      await confirmed("items_edit", { where: "in:Garage", addTags: ["Garage kit"] });
      const tagged = (await allEntities(homebox)).filter(({ tags }) =>
        tags.some(({ name }: Args) => name === "Garage kit"),
      );
      assert.equal(tagged.length, answer("garage-worth").items - 6);
    },
    "Lend the drill, list loans": async () => {
      await ask("items_edit", { ids: ["DeWalt DCD791"], set: { lentTo: "Next door", dueBack: "2027-02-01" } });
      has(await ask("items_search", { where: "is:lent" }), /^1 item.*\n.*DCD791.*lent to Next door/);
    },
    "What is running low": async () => {
      await ask("items_edit", { ids: ["WD-40"], set: { minStock: 3 } });
      has(await ask("items_search", { where: "is:low" }), /^1 item.*\n.*WD-40.*low: 2 of min 3/);
    },
    "Avery sheet for a tote": async () =>
      savedPdf(
        await ask("labels_generate_qr_sheet", { where: 'in:"Green Tote"', sheet: "Avery 5160", webUrl: "nas.local" }),
      ),
    "European spreadsheet": async () => {
      await confirmed("items_import", {
        csv: "Name;Location;Price;Purchase date\nTile cutter;Garage;1.234,50;03/04/2023\nLaminator;Office;12,99;23/10/2022",
      });
      const { purchasePrice, purchaseDate } = await named(homebox, "Tile cutter");
      assert.deepEqual([purchasePrice, purchaseDate], [1234.5, "2023-04-03"]);
    },
    "Delete a place with contents": async () => {
      await confirmed("items_remove", { ids: ["Pegboard"], permanent: true });
      assert.equal((await named(homebox, "Bessey clamps")).parent.name, "Workshop");
    },
    "Undo a mistake": async () => {
      const reply = await ask("items_edit", { ids: ["Honda HRX217"], set: { serialNumber: "oops" } });
      await ask("changes_undo", { change: changeIn(reply) });
      assert.equal((await record("mower")).serialNumber, "MAGA-2291846");
    },
    "Edit a box with the sync flag on": async () => {
      await homebox.edit(homebox.refs.toolbox as string, { syncChildEntityLocations: true });
      await ask("items_edit", { ids: ["Red toolbox"], set: { notes: "Repainted" } });
      assert.deepEqual(
        [(await inside("Red toolbox")).length, (await record("toolbox")).syncChildEntityLocations],
        [6, false],
      );
    },
    "Set one custom field": async () => {
      await ask("items_edit", { ids: ["Honda EU2200i"], set: { fields: [{ name: "Hours", value: "120" }] } });
      assert.deepEqual(
        (await record("generator")).fields.map(({ name }: Args) => name),
        ["Fuel", "Watts", "Hours"],
      );
    },
  };

  const results: JobResult[] = [];
  for (const [job, run] of Object.entries(jobs)) {
    result = { job, calls: 0, tokens: 0 };
    results.push(result);
    await run().catch((error: Error) => Object.assign(result, { problem: error.message }));
  }
  return results;
}
