import { z } from "zod";
import { addDays } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { plural } from "../../src/base/text.ts";
import { defineTool } from "../define.ts";
import { confirm, selection } from "../shared/arguments.ts";
import { select, subject } from "../shared/selection.ts";
import { confirmed, submit } from "../shared/submit.ts";

const DATE_KEYS = ["purchaseDate", "warrantyExpires", "soldDate"] as const;

export default defineTool({
  description:
    "Move purchase, warranty and sale dates by some days, as for dates that an old Homebox saved a day early. Previews first.",
  risk: "destructive",
  input: z.object({
    ...selection,
    days: z.int().min(-366).max(366).optional().describe("Such as 1 or -1"),
    dates: z.array(z.enum(DATE_KEYS)).optional().describe("Default: all three"),
    confirm,
  }),
  async run({ confirm, days, dates, ...which }, context) {
    if (confirm) return confirmed(confirm, context);
    if (!days) throw new Failure("days is required, and cannot be 0.");
    const { inventory } = await context.workspace();
    const { planner, things } = await select(which, context);
    const keys = dates?.length ? dates : DATE_KEYS;
    for (const known of things) {
      const thing = known.readAt ? known : await inventory.live(known);
      const set = Object.fromEntries(keys.flatMap((key) => (thing[key] ? [[key, addDays(thing[key], days)]] : [])));
      planner.edit(thing, { set }, { skipUnchanged: true });
    }
    return submit(
      planner,
      planner.plan(`Shift the dates of ${subject(things)} by ${plural(days, "day")}`),
      context,
      true,
    );
  },
});
