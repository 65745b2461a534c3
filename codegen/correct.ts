import format, { type OpenAPIOverlayAction } from "openapi-format";
import { Failure } from "../src/base/failure.ts";
import type { Description } from "../src/openapi/description.ts";

export interface Corrected {
  description: Description;
  /** The actions that were skipped because Homebox has made the correction itself. */
  fixedUpstream: string[];
}

export async function correct(upstream: Description, overlayText: string): Promise<Corrected> {
  const overlay = await format.parseString(overlayText);
  if (overlay instanceof Error) throw new Failure(`spec/overlay.yaml is not YAML: ${overlay.message}`);
  const all = (overlay as { actions: OpenAPIOverlayAction[] }).actions;
  const fixed = all.filter(
    (action) => format.resolveJsonPath({ ...upstream }, String(action["x-fixed-when"])).length > 0,
  );
  const actions = all.filter((action) => !fixed.includes(action));
  const { data, resultData } = await format.openapiOverlay(
    { ...structuredClone(upstream) },
    {
      overlaySet: { ...(overlay as object), actions },
    },
  );
  const stale = resultData.unusedActions as OpenAPIOverlayAction[];
  if (stale.length > 0) {
    const lines = stale.map((action) => `  "${action.description}" (${action.target})`);
    throw new Failure(`These actions in spec/overlay.yaml match nothing. Change or remove them:\n${lines.join("\n")}`);
  }
  return { description: data as unknown as Description, fixedUpstream: fixed.map((action) => `${action.description}`) };
}
