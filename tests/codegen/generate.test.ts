import { beforeAll, describe, expect, test } from "vitest";
import { generate } from "../../codegen/generate.ts";
import { changeReport } from "../../codegen/report.ts";
import { operations } from "../../generated/operations.ts";
import { overrides } from "../../overrides/operations.ts";
import { distil } from "../../src/openapi/distil.ts";
import { operationId, typeNames } from "../../src/openapi/names.ts";
import { committed, invention, nextRelease } from "./upstream.ts";

describe("distilling", () => {
  test("keeps shapes and no prose, and is done after one pass", async () => {
    const distilled = await distil(invention);
    expect(JSON.stringify(distilled)).not.toContain("Upstream prose");
    expect(Object.keys(distilled.components.schemas)).toEqual(["loan.Kind", "repo.Loan", "repo.LoanCreate"]);
    expect(distilled.components.schemas["repo.Loan"].properties.description).toEqual({ type: "string" });
    expect(JSON.stringify(await distil(committed()))).toBe(JSON.stringify(committed()));
  });

  test.each([null, "<html>", {}, { paths: {} }])("refuses %j", (document) =>
    expect(distil(document)).rejects.toThrow("not an API description"),
  );
});

test.each([
  ["get", "entities/{id}/attachments/{attachment_id}", "getEntitiesByIdAttachmentsByAttachmentId"],
  ["get", "entity-types", "getEntityTypes"],
  ["post", "users/login", "postUsersLogin"],
])("%s %s is %s", (verb, path, want) => expect(operationId(verb, path)).toBe(want));

test("types lose their package unless they would clash", () => {
  const given = ["v1.Group", "repo.Group", "attachment.Type", "v1.Results-repo_ExportOut", "repo.Record"];
  const names = typeNames(given);
  expect(given.map((name) => names.get(name))).toEqual([
    "V1Group",
    "Group",
    "AttachmentType",
    "ResultsOfExportOut",
    "RepoRecord",
  ]);
});

describe("a release that nobody has reviewed", () => {
  let next: Awaited<ReturnType<typeof generate>>;
  const row = (id) => next.rows.find((each) => each.id === id);
  beforeAll(async () => {
    next = await generate(await nextRelease(), "v9.9.9", overrides);
  });

  test.each([
    ["getEntitiesByIdLoans", "get_entities_by_id_loans", "items", "read", false, "json"],
    ["postEntitiesByIdLoans", "post_entities_by_id_loans", "items", "destructive", true, "json"],
    ["deleteLoansById", "delete_loans_by_id", "loans", "destructive", true, "none"],
    ["getLoansReport", "get_loans_report", "loans", "read", false, "text"],
    ["getLoansSlip", "get_loans_slip", "loans", "read", false, "binary"],
    ["printLoansSlip", "print_loans_slip", "loans", "destructive", true, "text"],
    ["postUsersSelfSessions", "post_users_self_sessions", "users", "admin", true, "none"],
  ])("%s becomes %s", (id, name, group, risk, confirm, reply) =>
    expect(row(id)).toMatchObject({ risk, confirm, reply, reviewed: false, tool: { name, group } }),
  );

  test("arguments are flat, and never share a name", () => {
    expect(row("postEntitiesByIdLoans").tool.arguments).toMatchObject({
      id: { in: "path", reference: "entity" },
      bodyId: { in: "body", key: "id" },
      bodyConfirm: { in: "body", key: "confirm" },
    });
    expect(row("putLoansById").tool.arguments.id).toEqual({ in: "path", key: "id", copyTo: "id" });
    expect(row("putLoansById").tool.input.required).toEqual(["id", "borrower"]);
    expect(row("putLoansById").tool.input.properties.kind.enum).toEqual(["lent", 'so-called "borrowed"']);
    expect(row("postLoansByIdContract").tool.input.required).toEqual(["id", "fileBase64", "fileName"]);
    expect(row("deleteLoansById").tool.input.required).toEqual(["id"]);
    expect(row("getLoansSlip").tool.arguments).toEqual({});
  });

  test("a reply's fields are there unless Go omits them, or an older Homebox lacks them", () => {
    const types = next.files["generated/types.ts"];
    expect(types).toMatch(/type Loan = \{\s+borrower: string;[^}]+renewals: Loan\[\] \| null;\s+returnedAt\?: string;/);
    expect(types).toMatch(/type EntityOut = \{[^}]+finish\?: string;/);
    expect(next.files["generated/fields.ts"]).toMatch(
      /entityFields[\s\S]+finish: "string"[\s\S]+entityUpdateFields[\s\S]+finish: "string"/,
    );
    expect(next.files["generated/schemas.ts"]).toContain("z.record(z.string(), z.number())");
  });
});

test("the report names what was added, removed and changed", async () => {
  const after = committed();
  const { properties } = after.components.schemas["repo.TagCreate"];
  properties.emoji = { type: "string" };
  properties.name.maxLength = 80;
  delete properties.icon;
  after.paths["/v1/labels"] = { get: after.paths["/v1/tags"].get };
  delete after.paths["/v1/status"];
  after.paths["/v1/entities/tree"].get.parameters.push({ in: "query", name: "depth", schema: { type: "integer" } });
  expect(changeReport(committed(), after)).toBe(`Operations
  ~ GET /v1/entities/tree: (withItems?: boolean) -> repo.TreeItem[]
      is now (withItems?: boolean, depth?: integer) -> repo.TreeItem[]
  + GET /v1/labels: () -> repo.TagSummary[]
  - GET /v1/status
Fields
  + repo.TagCreate.emoji: string
  - repo.TagCreate.icon
  ~ repo.TagCreate.name: string (minLength 1, maxLength 255), required
      is now string (minLength 1, maxLength 80), required`);
});

describe("what no longer matches", () => {
  test.each([
    ["a removed operation", { getGone: { risk: "read" } }, "does not have: getGone"],
    ["a removed argument", { getTags: { risk: "read", args: { gone: {} } } }, "getTags has no argument gone"],
    ["a name used twice", { getTags: { risk: "read", name: "status_get" } }, "both named status_get"],
    ["a read that writes", { postTags: { risk: "read" } }, "postTags cannot be a read"],
  ])("an override of %s fails by name", (_, extra, want) =>
    expect(generate(committed(), "v1", { ...overrides, ...extra })).rejects.toThrow(want),
  );

  test("a correction that Homebox has made itself is skipped, and gives the same client", async () => {
    const fixed = committed();
    Object.assign(fixed.paths["/v1/products/search-from-barcode"].get.parameters[0], { name: "productEAN" });
    const { rows, fixedUpstream } = await generate(fixed, "v1", overrides);
    expect(fixedUpstream).toContain("Barcode search reads productEAN");
    expect(rows.find(({ id }) => id === "getProductsSearchFromBarcode").tool.arguments.barcode.key).toBe("productEAN");
  });
});

test("every committed row is safe by its risk", () => {
  for (const { method, path, risk, confirm, tool, fixedQuery } of operations.filter((row) => row.tool)) {
    // A backup holds secrets, so only an admin may fetch one.
    if (tool.name === "backups_download") {
      expect(risk).toBe("admin");
      continue;
    }
    expect(risk === "read", tool.name).toBe(method === "GET" && !fixedQuery);
    expect(tool.arguments, tool.name).not.toHaveProperty("print");
    if (risk === "read") continue;
    if (/^(users|groups|notifiers)/.test(path)) expect(risk, tool.name).toBe("admin");
    if (method === "DELETE" || risk === "admin" || path.startsWith("actions")) expect(confirm, tool.name).toBe(true);
  }
});
