import { read } from "../../codegen/project.ts";
import { distil } from "../../src/openapi/distil.ts";

export const committed = () => JSON.parse(read("spec/homebox.json"));

const ref = (name) => ({ $ref: `#/definitions/${name}` });
const id = { in: "path", name: "id", type: "string", required: true, description: "Upstream prose" };
const file = { in: "formData", name: "scan", type: "file", required: true };
const loan = { in: "body", name: "payload", required: true, schema: ref("repo.LoanCreate") };

/** Endpoints that no Homebox has, written as its Swagger 2 generator would. */
export const invention = {
  swagger: "2.0",
  info: { title: "Homebox API", version: "1.0" },
  produces: ["application/json"],
  paths: {
    "/v1/entities/{id}/loans": {
      get: {
        summary: "Upstream prose",
        parameters: [id, { in: "query", name: "overdue_only", type: "boolean" }],
        responses: { 200: { description: "Upstream prose", schema: { type: "array", items: ref("repo.Loan") } } },
      },
      post: { parameters: [id, loan], responses: { 201: { description: "", schema: ref("repo.Loan") } } },
    },
    "/v1/loans/{id}": {
      put: { parameters: [id, loan], responses: { 200: { description: "", schema: ref("repo.Loan") } } },
      delete: { responses: { 204: { description: "" } } },
    },
    "/v1/loans/{id}/contract": {
      post: {
        consumes: ["multipart/form-data"],
        parameters: [id, file, { in: "formData", name: "signed", type: "boolean" }],
        responses: { 204: { description: "" } },
      },
    },
    "/v1/loans/report": { get: { produces: ["text/csv"], responses: { 200: { schema: { type: "string" } } } } },
    "/v1/loans/slip": {
      get: { parameters: [{ in: "query", name: "print", type: "boolean" }], responses: { 200: { description: "" } } },
    },
    "/v1/users/self/sessions": { post: { responses: { 204: { description: "" } } } },
  },
  definitions: {
    "loan.Kind": { type: "string", enum: ["lent", "lent", 'so-called "borrowed"'] },
    "repo.Loan": {
      type: "object",
      properties: {
        borrower: { type: "string", description: "Upstream prose", example: "Upstream prose" },
        description: { type: "string" },
        renewals: { type: "array", items: ref("repo.Loan") },
        returnedAt: { type: "string", "x-nullable": true, "x-omitempty": true },
        shareToken: { type: "string" },
      },
    },
    "repo.LoanCreate": {
      type: "object",
      required: ["borrower"],
      properties: {
        borrower: { type: "string", minLength: 2, maxLength: 80 },
        confirm: { type: "boolean" },
        deposits: { type: "object", additionalProperties: { type: "number" } },
        id: { type: "string" },
        kind: ref("loan.Kind"),
        next: ref("repo.LoanCreate"),
      },
    },
    "repo.Unused": { type: "object" },
  },
};

/** Fields that no Homebox has, with their empty values. */
const NEW_FIELDS = { finish: "", weight: 0, fragile: false, inspectedDate: "" };

/** A proxy's rule by which the Homebox behind it seems to store those fields. `stored` has them by id. */
export function storingNewFields(api, stored) {
  return async ({ method, path, body }) => {
    const [, id] = /^\/api\/v1\/entities\/([\da-f-]{36})$/.exec(path) ?? [];
    if (!id || method === "DELETE") return undefined;
    const record = await api(method, `/entities/${id}`, body);
    if (method === "PUT") {
      stored[id] = Object.fromEntries(Object.entries(NEW_FIELDS).map(([key, empty]) => [key, body[key] ?? empty]));
    }
    return { status: 200, body: { ...record, ...NEW_FIELDS, ...stored[id] } };
  };
}

/** The committed description, with those endpoints and fields. */
export async function nextRelease() {
  const description = committed();
  const added = await distil(invention);
  const { schemas } = description.components;
  Object.assign(description.paths, added.paths);
  Object.assign(schemas, added.components.schemas);
  for (const name of ["repo.EntityOut", "repo.EntityUpdate"]) {
    for (const [key, empty] of Object.entries(NEW_FIELDS)) schemas[name].properties[key] = { type: typeof empty };
  }
  return description;
}
