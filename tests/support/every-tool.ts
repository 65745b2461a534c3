import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { noise, pdf } from "../attachments/samples.ts";
import { type Account, upload } from "./homebox.ts";

export type Args = Record<string, unknown>;

/** These reach other hosts, work only over HTTP, or end the account or the collection that the rest need. */
export const LEFT_OUT =
  /^(calendar_subscribe|products_search_barcode|notifiers_test|labels_print_.*|users_(forgot_password|reset_password|register|self_delete|change_password)|group_(delete|members_remove|invitations_accept)|actions_wipe_inventory|backups_(create|get|download|delete|restore))$/;

/** Makes what the calls below name, and gives a function that makes valid arguments for any tool, anew each time. */
export async function argumentsFor({ api }: Pick<Account, "api">, inbox: string) {
  const unique = () => crypto.randomUUID().slice(0, 8);
  const named = (prefix: string) => ({ name: `${prefix} ${unique()}` });
  const placeType = (await api("GET", "/entity-types")).find((type) => type.isLocation).id;
  const newPlace = async () => (await api("POST", "/entities", { ...named("Nook"), entityTypeId: placeType })).id;
  const place = await newPlace();
  const newItem = async (more = {}) =>
    (await api("POST", "/entities", { ...named("Gizmo"), quantity: 9, parentId: place, ...more })).id;
  const tag = (await api("POST", "/tags", named("Mark"))).id;
  const id = await newItem({ tagIds: [tag] });
  const picture = () => noise(320, 240).jpeg().toBuffer();
  const newFile = async (owner = id) => {
    const title = `${unique()}.jpg`;
    for (;;) {
      const { attachments } = await api(
        "POST",
        `/entities/${owner}/attachments`,
        upload(title, await picture(), { type: "photo" }),
      );
      const file = attachments?.find((held) => held.title === title);
      if (file) return file.id;
    }
  };
  const newEntry = async () =>
    (await api("POST", `/entities/${id}/maintenance`, { ...named("Chore"), cost: "0", scheduledDate: "2030-01-01" }))
      .id;
  const made = async (path: string, body: Args) => ({ id: (await api("POST", path, body)).id });
  const inInbox = async (name: string, content: Uint8Array) =>
    writeFile(join(inbox, name), content).then(() => join(inbox, name));
  const asFile = async () => ({ fileBase64: (await picture()).toString("base64"), fileName: "new.jpg" });
  const attachmentId = await newFile();
  const template = await made("/templates", named("Form"));
  const { assetId } = await api("GET", `/entities/${id}`);
  const photo = await inInbox("shelf.jpg", await picture());
  const manual = await inInbox("manual.pdf", await pdf(["Descale monthly."]));
  const notifier = () => ({ ...named("Chat"), url: "discord://token@channel", isActive: false });
  const own = `id:${id}`;

  const table: Record<string, () => Args | Promise<Args>> = {
    items_search: () => ({ q: "gizmo" }),
    tools_read: () => ({ name: "tags_list" }),
    tools_write: () => ({ name: "tags_create", arguments: named("Mark") }),
    items_list: () => ({ q: "gizmo" }),
    "items_get items_path items_photo_get items_maintenance_list labels_get_entity labels_get_item items_duplicate":
      () => ({ id }),
    "locations_get labels_get_location": () => ({ id: place }),
    "assets_get_by_id labels_get_asset": () => ({ assetId }),
    tags_get: () => ({ id: tag }),
    templates_get: () => template,
    items_attachment_get: () => ({ id, attachmentId }),
    "view_item view_picture": () => ({ id }),
    view_cards: () => ({ ids: [id] }),
    view_upload: async () => {
      const bytes = await picture();
      const part = { key: unique(), name: "new.jpg", size: bytes.length, offset: 0, data: bytes.toString("base64") };
      return { ...part, ids: [await newItem()] };
    },
    inventory_stocktake: async () => ({ in: place, seen: [{ id: await newItem(), quantity: 2 }] }),
    // With nothing to save there is no token, so two replies can be compared.
    view_review: () => ({ in: place, seen: [{ id: "Zither" }] }),
    view_checklist: () => ({ in: place }),
    view_labels: async () => {
      const bytes = await picture();
      return { in: place, key: unique(), name: "a.jpg", size: bytes.length, offset: 0, data: bytes.toString("base64") };
    },
    items_field_values: () => ({ field: "Colour" }),
    qrcode_generate: () => ({ data: "hello" }),
    reporting_export: () => ({ format: "csv" }),
    labels_generate_qr_sheet: () => ({ where: own, webUrl: "nas.local" }),
    inbox_show: () => ({ sources: [photo, manual] }),
    inbox_read_codes: () => ({ source: photo, lookUp: false }),
    items_add: () => ({ items: [{ ...named("Widget"), parent: place, serialNumber: unique() }] }),
    items_edit: async () => ({ ids: [await newItem()], adjustQuantity: -1, set: { notes: unique() } }),
    items_remove: async () => ({ ids: [await newItem()], permanent: true }),
    items_merge: async () => ({ keep: await newItem(), duplicate: await newItem() }),
    tags_merge: async () => ({ keep: tag, duplicate: (await made("/tags", named("Twin"))).id }),
    fields_rename: async () => {
      const { name } = named("Hue");
      await api("POST", "/templates", { ...named("Form"), fields: [{ name, type: "text" }] });
      return { from: name, to: `${name} 2` };
    },
    items_shift_dates: () => ({ ids: [id], days: 1 }),
    maintenance_log: () => ({ id, ...named("Task"), completedDate: "2026-01-01", repeatEvery: "1 year" }),
    actions_tag_subtree: async () => ({ rootId: await newItem(), tagId: tag }),
    items_import: () => ({ csv: `Name,Price\nPart ${unique()},4.50` }),
    items_attach: async () => ({ ids: [await newItem()], source: photo }),
    items_attachment_add: async () => ({ id: await newItem(), ...(await asFile()) }),
    actions_attach_photo_by_tag: async () => {
      const { id: tagId } = await made("/tags", named("Bare"));
      await newItem({ tagIds: [tagId] });
      return { tagId, ...(await asFile()) };
    },
    inbox_attach_crops: async () => ({ source: photo, crops: [{ id: await newItem(), crop: [0, 0, 50, 50] }] }),
    "items_create locations_create tags_create entity_types_create templates_create group_create users_api_keys_create":
      () => named("New"),
    items_update: () => ({ id, notes: unique() }),
    items_patch: async () => ({ id: await newItem(), quantity: 2 }),
    items_delete: async () => ({ id: await newItem() }),
    items_attachment_add_external: () => ({ id, externalId: `https://example.com/${unique()}` }),
    items_attachment_update: () => ({ id, attachmentId, title: `${unique()}.jpg` }),
    items_attachment_delete: async () => ({ id, attachmentId: await newFile() }),
    items_maintenance_create: () => ({ id, ...named("Job"), scheduledDate: "2031-01-01" }),
    items_maintenance_update: async () => ({ entryId: await newEntry(), cost: "3" }),
    items_maintenance_delete: async () => ({ entryId: await newEntry() }),
    locations_update: () => ({ id: place, description: unique() }),
    locations_delete: async () => ({ id: await newPlace() }),
    tags_update: () => ({ id: tag, description: unique() }),
    tags_delete: () => made("/tags", named("Old")),
    entity_types_update: () => ({ id: placeType, icon: unique() }),
    entity_types_delete: () => made("/entity-types", named("Kind")),
    templates_update: () => ({ ...template, notes: unique() }),
    templates_delete: () => made("/templates", named("Old")),
    templates_create_item: () => ({ ...template, ...named("Cast"), parentId: place }),
    "group_update users_self_update": () => named("Home"),
    group_invitations_create: () => ({ uses: 1 }),
    group_invitations_delete: () => made("/groups/invitations", { uses: 1 }),
    notifiers_create: notifier,
    notifiers_update: async () => ({ ...(await made("/notifiers", notifier())), ...named("Chat") }),
    notifiers_delete: () => made("/notifiers", notifier()),
    users_api_keys_delete: () => made("/users/self/api-keys", named("Key")),
    users_settings_update: () => ({ settings: { theme: unique() } }),
  };
  const byTool = new Map(
    Object.entries(table).flatMap(([names, args]) => names.split(" ").map((name) => [name, args] as const)),
  );
  return async (tool: string): Promise<Args> => (await byTool.get(tool)?.()) ?? {};
}

/** Calls a tool, and confirms its preview if it gives one. */
export async function callThrough(
  call: (name: string, args: Args) => Promise<{ text: string; isError: boolean }>,
  name: string,
  args: Args,
) {
  const reply = await call(name, args);
  const confirm = reply.isError ? undefined : /confirm="(\w+)"\s*$/.exec(reply.text)?.[1];
  return confirm ? call(name, { confirm }) : reply;
}
