import type { z } from "zod";
import type { ApiRequest } from "../../generated/client.ts";
import type { OperationId } from "../../generated/operations.ts";
import { HomeboxError } from "./errors.ts";

const MAX_ISSUES_SHOWN = 5;

/**
 * Refuses a body that breaks its operation's generated schema. Homebox would answer most such bodies with a bare 500.
 * `nameOf` gives the caller's own name for a key of the body.
 */
export async function checkBody(request: ApiRequest, nameOf = (key: string): string => key): Promise<void> {
  const body = request.form ? Object.fromEntries(request.form) : request.json;
  if (body === undefined) return;
  const { bodySchemas } = await import("../../generated/schemas.ts");
  const result = bodySchemas[request.operation as OperationId]?.safeParse(body, { reportInput: true });
  const issues = result?.error?.issues.filter((issue) => !isHeldAsText(issue, request)) ?? [];
  if (issues.length === 0) return;
  const complaints = issues.slice(0, MAX_ISSUES_SHOWN).map(({ path, message }) => {
    const [key = "", ...rest] = path.map(String);
    return `${[nameOf(key), ...rest].join(".")}: ${message}`;
  });
  throw new HomeboxError("rejected", `${complaints.join("; ")}. Nothing was sent.`);
}

/** Two things are rightly text where the schema has another type: a form's values, and a 64-bit number (see json.ts). */
function isHeldAsText(issue: z.core.$ZodIssue, request: ApiRequest): boolean {
  const input: unknown = issue.input;
  if (issue.code !== "invalid_type" || typeof input !== "string") return false;
  if (request.form) return issue.expected === "boolean" || issue.expected === "number";
  return issue.path.at(-1) === "numberValue" && /^-?\d+$/.test(input);
}
