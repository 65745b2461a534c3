import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import { Planner } from "../../src/changes/planner.ts";
import { checkTexts } from "../../src/homebox/limits.ts";
import { recordStore, type Stored } from "../../src/homebox/records.ts";
import { customFieldNames, withoutFieldPrefix } from "../../src/inventory/fields.ts";
import { unknownName } from "../../src/inventory/references.ts";
import { defineTool } from "../define.ts";
import { confirm } from "../shared/arguments.ts";
import { checkBulkSize, completeSnapshot } from "../shared/selection.ts";
import { confirmed, planEach, submit } from "../shared/submit.ts";

type TemplateField = { name: string; textValue: string };

export default defineTool({
  description:
    "Rename a custom field everywhere, or merge it into another: on all things, sold and archived too, and in templates. Previews first.",
  risk: "destructive",
  input: z.object({
    from: z.string().optional().describe("The field's name"),
    to: z.string().optional().describe("Its new name"),
    confirm,
  }),
  async run(args, context) {
    if (args.confirm) return confirmed(args.confirm, context);
    const [from, to] = [args.from, args.to].map((name = "") => withoutFieldPrefix(name.trim()).toWellFormed());
    if (!from || !to) throw new Failure("from and to are both required.");
    checkTexts("field", { name: to }, " of the field");
    const planner = new Planner(await completeSnapshot(context));
    const hasField = (fields: readonly { name: string }[]): boolean =>
      fields.some(({ name }) => nameKey(name) === nameKey(from));
    const things = planner.snapshot.all.filter(({ fields }) => hasField(fields));
    const allTemplates = await recordStore("template", (await context.workspace()).homebox).list("");
    const templates = allTemplates.filter(({ values }) => hasField(values.fields as TemplateField[]));
    if (things.length + templates.length === 0) {
      const others = customFieldNames(planner.snapshot).filter((name) => nameKey(name) !== nameKey(from));
      unknownName("custom field", from, others);
    }
    await checkBulkSize(things.length, context);
    planEach(
      things,
      ({ assetId }) => assetId,
      (thing) => planner.edit(thing, { renameField: { from, to } }, { skipUnchanged: true }),
    );
    for (const template of templates)
      planner.changeRecord("template", template, { fields: renamedFields(template, from, to) });
    return submit(planner, planner.plan(`Rename the field ${quote(from)} to ${quote(to)}`), context, true);
  },
});

/** Where the template has both fields they become one, if no default is lost by that. */
function renamedFields({ values }: Stored, from: string, to: string): TemplateField[] {
  const fields = values.fields as TemplateField[];
  const joined = fields.filter(({ name }) => [from, to].map(nameKey).includes(nameKey(name)));
  const [textValue = "", other] = new Set(joined.flatMap((field) => field.textValue || []));
  if (other) {
    throw new Failure(
      `The template ${quote(String(values.name))} has both ${quote(textValue)} and ${quote(other)} for these fields. Nothing was changed.`,
    );
  }
  return fields.flatMap((field) => {
    if (field === joined[0]) return { ...field, name: to, textValue };
    return joined.includes(field) ? [] : field;
  });
}
