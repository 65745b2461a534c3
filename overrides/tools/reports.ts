import { arg } from "../../src/mcp/schema.ts";
import { defineTool, type HomeboxTool } from "../context.ts";

const where = arg.string();
const references = (description: string) => arg.unlisted(arg.list(arg.string(), description, { maxItems: 500 }));

export const spendInput = arg.object({
  where,
  groupBy: arg.oneOf(["vendor", "room", "place", "tag", "month", "year"]),
  charts: arg.boolean(),
  startDate: arg.unlisted(arg.string("First day of purchase, YYYY-MM-DD")),
  endDate: arg.unlisted(arg.string("Last day of purchase, YYYY-MM-DD")),
  locationIds: references("Only what is in one of these places, at any depth"),
  tagIds: references("Only what has one of these tags, or a tag below it"),
  topN: arg.unlisted(arg.integer("How many groups or items to show", { minimum: 1, maximum: 50 })),
});

export const agendaInput = arg.object({
  days: arg.integer("Default 30", { minimum: 0 }),
  from: arg.string("Default today"),
  where,
});

export const upkeepInput = arg.object({
  where: arg.string("Which things, such as id:Car or in:Garage"),
  done: arg.string("When: 2024, 2024-05 or 2022..2023"),
});

export const auditInput = arg.object({ where, only: arg.oneOf(["duplicates", "gaps", "strays"]) });

export const exportInput = arg.object({ where, format: arg.oneOf(["pdf", "xlsx", "csv", "ics"]) });

export const labelsInput = arg.object({
  where: arg.string("id:X for one item or place"),
  sheet: arg.string('a4, 5160, 18294, L7160, L4737, brother, dymo, or a size: "57x32", "70x37 3x8 a4"'),
  skip: arg.integer("Labels already used", { minimum: 0 }),
  contents: arg.boolean("List what a box holds"),
  itemIds: references("Items to label"),
  locationIds: references("Places to label"),
  urls: references("Addresses to make labels of"),
  cols: arg.unlisted(arg.integer("Columns on plain A4. Default: 5", { minimum: 1, maximum: 10 })),
  brandingText: arg.unlisted(arg.string("A last line on every label", { maxLength: 120 })),
});

export const reportsTools: HomeboxTool[] = [
  defineTool({
    name: "reporting_spend_summary",
    group: "reporting",
    risk: "read",
    listed: true,
    description:
      "Money spent, on sold and archived things too. Always give where (vendor:Acme bought:2023), groupBy or both.",
    input: spendInput,
    run: async (args, context) => (await import("../reports/spend.ts")).spendSummary(args, context),
  }),
  defineTool({
    name: "reporting_agenda",
    group: "reporting",
    risk: "read",
    listed: true,
    description: "Warranties ending, maintenance overdue and due, loans out, low stock.",
    input: agendaInput,
    run: async (args, context) => (await import("../reports/agenda.ts")).agenda(args, context),
  }),
  defineTool({
    name: "reporting_maintenance",
    group: "reporting",
    risk: "read",
    description: "The history of completed maintenance, repairs and services, newest first, with their total cost.",
    input: upkeepInput,
    run: async (args, context) => (await import("../reports/upkeep.ts")).upkeep(args, context),
  }),
  defineTool({
    name: "reporting_audit",
    group: "reporting",
    risk: "read",
    listed: true,
    description: "Find faults and insurance gaps, with fixes.",
    input: auditInput,
    run: async (args, context) => (await import("../reports/audit.ts")).audit(args, context),
  }),
  defineTool({
    name: "reporting_export",
    group: "reporting",
    risk: "read",
    listed: true,
    description: "Save an insurer's PDF, a spreadsheet, or a warranty and maintenance calendar.",
    input: exportInput,
    run: async (args, context) => (await import("../export/export.ts")).exportFile(args, context),
  }),
  defineTool({
    name: "labels_generate_qr_sheet",
    group: "labels",
    risk: "read",
    listed: true,
    description: "Save a PDF of QR labels.",
    input: labelsInput,
    run: async (args, context) => (await import("../labels/labels.ts")).makeLabels(args, context),
  }),
];
