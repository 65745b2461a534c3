import { expect, test } from "vitest";
import { upload } from "../support/homebox.ts";
import { session } from "../support/session.ts";
import { noise } from "./samples.ts";

const photo = await noise(1600, 1200).jpeg().toBuffer();

test.each(["items_attachment_delete", "items_remove"])("%s waits for a new picture's thumbnail", async (tool) => {
  const { text, confirmed, api, proxy } = await session();
  await text("items_add", { items: [{ name: "Vase" }, { name: "Urn" }] });
  const { id } = (await api("GET", "/entities?q=Vase")).items[0];
  const held = [];
  proxy.setRule(async ({ method }) => {
    if (method === "DELETE") held.push(...(await api("GET", `/entities/${id}`)).attachments);
  });
  const { attachments } = await api("POST", `/entities/${id}/attachments`, upload("vase.jpg", photo));
  await confirmed(
    tool,
    tool === "items_remove" ? { ids: [id], permanent: true } : { id, attachmentId: attachments[0].id },
  );
  expect(held).toEqual([expect.objectContaining({ thumbnail: expect.objectContaining({ type: "thumbnail" }) })]);
  await expect.poll(() => text("items_edit", { ids: ["Urn"], adjustQuantity: 1 })).toContain("quantity: 1 → 2");
});
