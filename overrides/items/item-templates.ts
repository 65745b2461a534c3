import type { EntityTemplateOut, EntityTypeSummary } from "../../generated/types.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import type { ItemInput } from "../../src/changes/plan/input.ts";
import { idOrNone } from "../../src/homebox/ids.ts";
import type { Context } from "../context.ts";
import { type ItemArgs, inputOf } from "../shared/item-keys.ts";
import { findTemplate, withDefaults } from "../shared/templates.ts";

/** Fills in each new item from its own template, else the call's, else that of the type that it names. */
export async function withTemplates(
  given: (ItemArgs & { template?: string })[],
  shared: string | undefined,
  context: Context,
): Promise<{ items: ItemInput[]; notes: string[] }> {
  const { api } = (await context.workspace()).homebox;
  const types = given.some(({ type }) => type) ? ((await api.getEntityTypes()) ?? []) : [];
  const templates = new Map<string, EntityTemplateOut>();
  const items: ItemInput[] = [];
  for (const { template: own, ...args } of given) {
    const item = inputOf(args);
    const reference = own ?? inheritedTemplate(item, shared, types);
    if (!reference) {
      items.push(item);
      continue;
    }
    const template = templates.get(reference) ?? (await findTemplate(reference, context));
    templates.set(reference, template);
    const tags = [...(template.defaultTags ?? []).map(({ id }) => id), ...(item.tags ?? [])];
    items.push(withDefaults({ ...item, tags }, template));
  }
  const names = new Set([...templates.values()].map(({ name }) => name));
  return { items, notes: [...names].map((name) => `Filled in from the template ${quote(name)}.`) };
}

/** Places take none, as in Homebox's web app. */
function inheritedTemplate(item: ItemInput, shared: string | undefined, types: EntityTypeSummary[]): string {
  const type = types.find(({ id, name }) => id === item.type || nameKey(name) === nameKey(item.type ?? ""));
  if (type?.isLocation ?? item.isPlace) return "";
  return shared ?? idOrNone(type?.defaultTemplateId);
}
