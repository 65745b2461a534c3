import type { Routes, SignedInCall } from "../call.ts";
import { file, found, Refusal, type Reply } from "../http.ts";
import { checkForm, isTrue, parseAssetId, readQuery } from "../input.ts";
import { entitiesOf } from "../inventory.ts";
import { PIXEL } from "../media.ts";

function label({ query }: SignedInCall): Reply {
  // No printer is set up.
  if (isTrue(query.get("print"))) throw new Refusal();
  return file("image/png", PIXEL.png);
}

function entityLabel(call: SignedInCall): Reply {
  found(call.collection.entities.get(call.id));
  return label(call);
}

export const labelRoutes: Routes = {
  "GET /labelmaker/entity/:id": entityLabel,
  "GET /labelmaker/item/:id": entityLabel,
  "GET /labelmaker/location/:id": entityLabel,

  "GET /labelmaker/asset/*id"(call) {
    const assetId = parseAssetId(call.id);
    if (assetId === undefined) throw new Refusal();
    if (entitiesOf(call.collection).some(({ details }) => details.assetId === assetId)) return label(call);
    throw new Refusal(404, "failed to find asset id");
  },

  "GET /qrcode"(call) {
    checkForm("query", { data: readQuery(call, "data") }, ["data"], { data: 4296 });
    return file("image/jpeg", PIXEL.jpeg, "attachment; filename=qrcode.jpg");
  },
};
