import { upstream } from "../../../generated/upstream.ts";
import { messageOf } from "../../base/failure.ts";
import { parseJson } from "../../base/json.ts";
import { clip, plural, quote } from "../../base/text.ts";
import type { Connection } from "../../homebox/connection.ts";
import { type Drift, findDrift } from "../../homebox/drift.ts";
import { fetchSwagger } from "../../homebox/swagger.ts";
import type { Findings } from "../../openapi/findings.ts";
import { readFindings } from "../../openapi/live.ts";
import { ok, skip, type Verdict, warn } from "./finding.ts";

const MAX_NAMES_SHOWN = 8;
const MAX_NAME_CHARACTERS = 120;
const OURS = `${upstream.version}, which this server was generated from`;
const REGENERATE =
  "Update homebox-mcp, or run `make regen` in a checkout with this HOMEBOX_URL (docs/regenerating.md).";

/** Says whether the server follows this Homebox by itself, or must be generated again. */
export async function compareApi(version: string, connection: Connection): Promise<Verdict> {
  const follows = version !== upstream.version;
  try {
    const swagger = await fetchSwagger(connection);
    const drift = findDrift(parseJson(swagger));
    return describe(drift, follows ? await readFindings(swagger) : undefined);
  } catch (error) {
    if (!follows) return skip(`${messageOf(error)} It is not needed while Homebox is ${upstream.version}.`);
    return warn(
      `${messageOf(error)}\nThe tools stay those of ${OURS}. ` +
        "For the server to follow this Homebox, a proxy must let /swagger/doc.json through.",
    );
  }
}

function describe(drift: Drift, findings: Findings | undefined): Verdict {
  const { operations, fields } = drift;
  const differences = [
    listed("Missing", "operation", operations.removed),
    listed("Missing", "field", fields.removed),
    listed("New", "operation", operations.added),
    listed("New", "field", fields.added),
  ].flat();
  if (differences.length === 0) return ok(`The same as ${OURS}`);
  const lines = [`It differs from ${OURS}.`, ...differences, ...followed(findings)];
  const gap = notFollowed(drift, findings);
  if (gap) return warn([...lines, `${gap} ${REGENERATE}`].join("\n"));
  return ok([...lines, "You need to do nothing."].join("\n"));
}

function followed(findings: Findings | undefined): string[] {
  const { added = [], removed = [] } = findings ?? {};
  const names = added.flatMap(({ tool }) => tool?.name ?? []);
  return [
    ...listed("The server adds by itself", "tool", names),
    ...(removed.length > 0 ? ["The server hides the generated tools of what is missing."] : []),
  ];
}

function notFollowed({ operations, fields }: Drift, findings: Findings | undefined): string | undefined {
  if (operations.removed.length + fields.removed.length > 0) return "Tools that use what is missing may fail.";
  const withoutTools = findings?.skipped ?? operations.added.length;
  if (withoutTools > 0) return `Everything works, but there is no tool for ${plural(withoutTools, "new operation")}.`;
  if (fields.added.length > 0) return "Everything works, but new fields cannot be searched or edited yet.";
  return undefined;
}

function listed(change: string, noun: string, names: string[]): string[] {
  const shown = names.slice(0, MAX_NAMES_SHOWN).map((name) => quote(clip(name, MAX_NAME_CHARACTERS)));
  if (names.length > MAX_NAMES_SHOWN) shown.push("…");
  return names.length > 0 ? [`${change}: ${plural(names.length, noun)} (${shown.join(", ")})`] : [];
}
