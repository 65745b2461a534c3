import { Failure } from "../../base/failure.ts";
import { digest } from "../../base/store.ts";
import { errorKindOf } from "../../homebox/errors.ts";
import { type RequestStep, reachesEverything } from "../steps.ts";
import type { Batch } from "./batch.ts";
import { type Handler, notApplied } from "./handler.ts";

export const request: Handler<"request"> = {
  async apply(step, batch, intend) {
    const { label, guard } = step;
    if (guard && digest(JSON.stringify(await batch.homebox.send(guard.request))) !== guard.digest) {
      throw new Failure("It was changed in Homebox since the preview, so nothing was sent. Ask for a new preview.");
    }
    const form = await formOf(step, batch);
    intend({ kind: "request", label, reachesEverything: reachesEverything(step) });
    const reply = await batch.homebox.send({ ...step.request, form });
    // Most of Homebox's actions raise no event, and nor does a new currency.
    void batch.mirror.refresh(step.request.path.startsWith("actions/") ? "wholeList" : "entity", "tag");
    if (step.request.path.startsWith("groups")) await batch.homebox.signIn().catch(() => {});
    return { status: "applied", label, summary: "done", reply };
  },

  async settle(intent, _batch, error) {
    if (error !== undefined && errorKindOf(error) !== "unreachable") return notApplied(intent);
    return {
      status: "unknown",
      label: intent.label,
      summary: "It was sent, but whether Homebox acted on it cannot be told. Check there before repeating it.",
    };
  },
};

async function formOf({ form }: RequestStep, batch: Batch): Promise<FormData | undefined> {
  if (!form) return undefined;
  const data = new FormData();
  for (const [key, part] of Object.entries(form)) {
    if (typeof part === "string") data.set(key, part);
    else data.set(key, await batch.files.read(part.file), part.name);
  }
  return data;
}
