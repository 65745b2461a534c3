import { z } from "zod";
import type { Routes } from "../call.ts";
import { Refusal } from "../http.ts";
import { flag, readJson } from "../input.ts";
import { entitiesOf, nextAssetId } from "../inventory.ts";
import { update } from "../stamps.ts";
import { announce } from "../store.ts";
import { queueThumbnail } from "./attachments.ts";

const wipeForm = z.object({ wipeTags: flag, wipeLocations: flag, wipeMaintenance: flag });

function forEach<T>(rows: T[], act: (row: T, index: number) => void): { completed: number } {
  rows.forEach(act);
  return { completed: rows.length };
}

export const actionRoutes: Routes = {
  "POST /actions/ensure-asset-ids"({ collection }) {
    const first = nextAssetId(collection);
    const without = entitiesOf(collection).filter(({ details }) => details.assetId === 0);
    return forEach(without, (entity, index) => {
      update(entity).details.assetId = first + index;
    });
  },

  "POST /actions/ensure-import-refs"({ collection }) {
    const without = entitiesOf(collection).filter(({ importRef }) => !importRef);
    return forEach(without, (entity) => {
      update(entity, { importRef: crypto.randomUUID().slice(0, 8) });
      announce(collection, "entity");
    });
  },

  "POST /actions/zero-item-time-fields": ({ collection }) =>
    forEach(
      entitiesOf(collection).filter(({ savedWhole }) => savedWhole),
      (entity) => update(entity),
    ),

  // It promotes one more photo even where there is a primary one already.
  "POST /actions/set-primary-photos"({ collection }) {
    const spare = entitiesOf(collection).flatMap(
      ({ attachments }) => attachments.find(({ type, primary }) => type === "photo" && !primary) ?? [],
    );
    return forEach(spare, (photo) => update(photo, { primary: true }));
  },

  "POST /actions/create-missing-thumbnails"({ collection }) {
    const without = entitiesOf(collection).flatMap(({ attachments }) => attachments.filter((one) => !one.thumbnail));
    return forEach(without, (attachment) => queueThumbnail(collection, attachment));
  },

  // Places and maintenance go too, whatever the options say.
  "POST /actions/wipe-inventory"(call) {
    const { collection, user, body } = call;
    if (collection.owner !== user) throw new Refusal(403, "only group owners can wipe inventory");
    const options = body?.length ? readJson(call, wipeForm) : wipeForm.parse({});
    const { entities, maintenance, tags } = collection;
    const completed =
      entities.size + (options.wipeMaintenance ? maintenance.size : 0) + (options.wipeTags ? tags.size : 0);
    entities.clear();
    maintenance.clear();
    announce(collection, "entity");
    if (options.wipeTags) {
      tags.clear();
      announce(collection, "tag");
    }
    return { completed };
  },
};
