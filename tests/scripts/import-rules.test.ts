import { expect, test } from "vitest";
import { findCycles, mayImport } from "../../scripts/import-rules.ts";

test.each([
  ["overrides/export/formats.ts", "src/export/csv.ts", true],
  ["src/export/csv.ts", "src/spreadsheet/csv.ts", true],
  ["src/views/server.ts", "src/inventory/thing.ts", true],
  ["generated/handlers.ts", "overrides/labels/labels_generate_qr_sheet.ts", true],
  ["src/export/rooms.ts", "src/reports/spend.ts", false],
  ["overrides/reports/shared.ts", "src/export/csv.ts", false],
  ["overrides/reports/shared.ts", "overrides/export/formats.ts", false],
  ["src/pdf/pdf.ts", "src/labels/sheet.ts", false],
  ["src/inventory/thing.ts", "src/changes/steps.ts", false],
  ["src/changes/steps.ts", "src/mcp/tool.ts", false],
  ["src/mcp/tool.ts", "src/inventory/thing.ts", false],
  ["generated/client.ts", "overrides/context.ts", false],
  ["src/unlisted/file.ts", "src/base/text.ts", false],
])("whether %s may import %s is %s", (from, to, isAllowed) => {
  expect(mayImport({ from, to })).toBe(isAllowed);
});

test("a cycle is found even if a type import closes it, and a diamond is no cycle", () => {
  const diamond = [
    { from: "a", to: "b" },
    { from: "a", to: "c" },
    { from: "b", to: "d" },
    { from: "c", to: "d" },
  ];
  expect(findCycles(diamond)).toEqual([]);
  expect(findCycles([...diamond, { from: "d", to: "b", isTypeOnly: true }])).toEqual([["b", "d", "b"]]);
});
