import { z } from "zod";
import type { Routes, SignedInCall } from "../call.ts";
import { created, found, Refusal } from "../http.ts";
import { checkForm, checkStored, NAME_LIMITS, NIL, optionalId, readJson, text } from "../input.ts";
import { addTag, entitiesOf, lineage } from "../inventory.ts";
import { type Row, update } from "../stamps.ts";
import { announce, byName, type Collection, type Tag } from "../store.ts";
import { nestedTagView } from "../views.ts";

const MAX_LEVELS = 5;

const tagForm = z.object({ name: text, description: text, color: text, icon: text, parentId: optionalId });

function childrenOf(collection: Collection, tag: Tag): Tag[] {
  return [...collection.tags.values()].filter(({ parent }) => parent === tag);
}

function height(collection: Collection, tag: Tag | undefined): number {
  return 1 + Math.max(0, ...(tag ? childrenOf(collection, tag) : []).map((child) => height(collection, child)));
}

function readTag(call: SignedInCall, form: string, tag?: Tag): Omit<Tag, keyof Row> {
  const { parentId, ...values } = readJson(call, tagForm);
  checkForm(form, values, ["name"], { ...NAME_LIMITS, icon: 255 });
  const parent = call.collection.tags.get(parentId ?? NIL);
  const above = lineage(parent);
  const tooDeep = above.length + height(call.collection, tag) > MAX_LEVELS;
  if ((parentId && !parent) || tooDeep || (tag && above.includes(tag))) throw new Refusal();
  return { ...values, parent };
}

function tagRow(tag: Tag): object {
  return { ...nestedTagView(tag), parentId: tag.parent?.id ?? NIL };
}

function tagView(collection: Collection, tag: Tag): object {
  const children = childrenOf(collection, tag).map(tagRow);
  return { ...tagRow(tag), parent: tag.parent && nestedTagView(tag.parent), children };
}

export const tagRoutes: Routes = {
  "GET /tags": ({ collection }) => byName(collection.tags.values()).map(tagRow),

  "GET /tags/:id": ({ collection, id }) => tagView(collection, found(collection.tags.get(id))),

  "POST /tags": (call) => created(tagView(call.collection, addTag(call.collection, readTag(call, "TagCreate")))),

  "PUT /tags/:id"(call) {
    const tag = call.collection.tags.get(call.id);
    const values = readTag(call, "TagUpdate", tag);
    checkStored(values, { color: 255, icon: 255 });
    if (!tag) throw new Refusal();
    announce(call.collection, "tag");
    return tagView(call.collection, update(tag, values));
  },

  "DELETE /tags/:id"({ collection, id }) {
    collection.tags.delete(id);
    for (const tag of collection.tags.values()) if (tag.parent?.id === id) tag.parent = undefined;
    for (const entity of entitiesOf(collection)) entity.tags = entity.tags.filter((tag) => tag.id !== id);
    announce(collection, "tag");
  },
};
