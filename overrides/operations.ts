import type { Argument } from "../generated/operations.ts";
import type { Risk } from "../src/mcp/tool.ts";
import type { ArgumentOverride, Override } from "../src/openapi/override.ts";

type Details = Omit<Override, "name" | "risk" | "description">;

function group(name: string): (tool: string, risk: Risk, description: string, details?: Details) => Override {
  return (tool, risk, description, details) => ({ name: tool, group: name, risk, description, ...details });
}

const items = group("items");
const attachments = group("attachments");
const maintenance = group("maintenance");
const locations = group("locations");
const tags = group("tags");
const types = group("entity_types");
const templates = group("templates");
const labels = group("labels");
const reporting = group("reporting");
const actions = group("actions");
const backups = group("backups");
const collection = group("group");
const users = group("users");
const notifiers = group("notifiers");
const server = group("server");

const item: ArgumentOverride = { reference: "item" };
const parent: ArgumentOverride = { reference: "entity" };
const secret: ArgumentOverride = { secret: true };
const day: ArgumentOverride = { description: "YYYY-MM-DD" };
const strictDay = (description: string): ArgumentOverride => ({ description, pattern: "^\\d{4}-\\d\\d-\\d\\d$" });
const assetId: ArgumentOverride = { name: "assetId", description: "Such as 000-001", pattern: "^\\d[\\d-]*$" };
const attachmentType: ArgumentOverride = { enum: ["photo", "manual", "warranty", "attachment", "receipt"] };
const status: ArgumentOverride = { default: "both", description: "Default: both" };
const entry = { completedDate: day, scheduledDate: day, cost: { description: "A decimal, such as 12.50" } };
const notifierUrl: ArgumentOverride = { secret: true, description: "A Shoutrrr URL" };
const expiry: ArgumentOverride = { description: "Such as 2030-01-31T00:00:00Z" };
const templatePlace: Details = { args: { defaultLocationId: { reference: "place" } } };
const labelOf = (reference: Argument["reference"]): Details => ({ args: { id: { reference } } });

/** The reviewed operations, by the name of their client method. `make regen` reads this; the server does not. */
export const overrides: Record<string, Override> = {
  getEntities: items(
    "entities_query",
    "read",
    "One page of Homebox's own list of items, or of places, with its filters. items_search finds more and ranks it.",
    {
      omit: ["totalPrice"],
      args: {
        q: { description: "One substring of the name, description, serial, model, maker or notes" },
        page: { default: 1 },
        pageSize: { default: 25, description: "Default: 25" },
        tags: { reference: "tag", description: "Any of these tags or their descendants, by name or id" },
        parentIds: { ...parent, description: "Directly inside any of these, by name, path, asset ID or id" },
        fields: { pattern: "=", description: "Name=value of a text custom field; any may match" },
        filterChildren: { description: "Only things with no parent" },
        isLocation: { description: "Places instead of items" },
        negateTags: { description: "With none of the tags" },
      },
    },
  ),
  postEntities: items("items_create", "write", "Create one item.", { args: { parentId: parent } }),
  getEntitiesById: items("items_get", "read", "An item's whole record."),
  putEntitiesById: items("items_update", "destructive", "Change the named fields of an item and keep the rest.", {
    args: {
      id: item,
      parentId: { ...parent, keepNull: true },
      purchaseDate: day,
      soldDate: day,
      warrantyExpires: day,
      // With this on, Homebox tips a container's contents out on every edit.
      syncChildEntityLocations: { hidden: true },
    },
  }),
  patchEntitiesById: items("items_patch", "destructive", "Change an item's quantity, parent, type or tags.", {
    args: { id: item, parentId: { ...parent, keepNull: true } },
  }),
  deleteEntitiesById: items("items_delete", "destructive", "Delete an item with its files and maintenance.", {
    args: { id: item },
  }),
  postEntitiesByIdDuplicate: items(
    "items_duplicate",
    "write",
    "Copy an item, with its files, fields or maintenance if asked.",
  ),
  getEntitiesByIdPath: items("items_path", "read", "The places and containers that an item is in, outermost first.", {
    walksParents: "one",
  }),
  getEntitiesFields: items("items_fields", "read", "The names of the custom fields in use."),
  getEntitiesFieldsValues: items("items_field_values", "read", "The values that a text custom field has.", {
    args: { field: { description: "The field's exact name, from items_fields" } },
  }),
  getEntitiesExport: items("items_export", "read", "Homebox's own CSV export of the whole inventory.", {
    walksParents: "all",
  }),
  postEntitiesImport: {
    risk: "destructive",
    noTool:
      "Homebox's CSV import zeroes what it cannot parse, wipes missing columns and can stop half done. Use `items_import`.",
  },
  getAssetsById: items("assets_get_by_id", "read", "The items that have an asset ID. Several can share one.", {
    args: { id: assetId },
  }),
  getProductsSearchFromBarcode: items(
    "products_search_barcode",
    "read",
    "Look a product up by its EAN or UPC barcode. Homebox asks public product databases.",
    { openWorld: true, omit: ["imageBase64"], args: { productEAN: { name: "barcode" } } },
  ),

  postEntitiesByIdAttachments: attachments("items_attachment_add", "write", "Upload a file to an item.", {
    args: { name: { sameAs: "fileName" }, type: attachmentType },
  }),
  postEntitiesByIdAttachmentsExternal: attachments(
    "items_attachment_add_external",
    "write",
    "Attach a web link to an item.",
    {
      args: {
        externalId: { required: true, description: "The http or https address" },
        sourceType: { enum: ["link"], default: "link" },
        attachmentType: { ...attachmentType, default: "attachment" },
      },
    },
  ),
  getEntitiesByIdAttachmentsByAttachmentId: attachments(
    "items_attachment_get",
    "read",
    "Download one of an item's files.",
  ),
  putEntitiesByIdAttachmentsByAttachmentId: attachments(
    "items_attachment_update",
    "destructive",
    "Change an attachment's title or type, or make it the primary photo.",
    { args: { type: attachmentType } },
  ),
  deleteEntitiesByIdAttachmentsByAttachmentId: attachments(
    "items_attachment_delete",
    "destructive",
    "Delete one of an item's files.",
  ),

  getEntitiesByIdMaintenance: maintenance(
    "items_maintenance_list",
    "read",
    "One item's scheduled and completed maintenance.",
    {
      args: { status },
    },
  ),
  getMaintenance: maintenance("maintenance_list_all", "read", "Scheduled and completed maintenance of all items.", {
    args: { status },
  }),
  postEntitiesByIdMaintenance: maintenance(
    "items_maintenance_create",
    "write",
    "Add a maintenance entry to an item. It needs a scheduled or a completed date.",
    { args: entry },
  ),
  putMaintenanceById: maintenance(
    "items_maintenance_update",
    "destructive",
    "Change the named fields of a maintenance entry.",
    {
      args: { id: { name: "entryId" }, ...entry },
    },
  ),
  deleteMaintenanceById: maintenance("items_maintenance_delete", "destructive", "Delete a maintenance entry.", {
    args: { id: { name: "entryId" } },
  }),

  getEntitiesTree: locations("locations_tree", "read", "The tree of places, with their items if asked."),

  getTags: tags("tags_list", "read", "Every tag, with its parent's id."),
  postTags: tags("tags_create", "write", "Create a tag.", { args: { parentId: { reference: "tag" } } }),
  getTagsById: tags("tags_get", "read", "A tag with its parent and child tags."),
  putTagsById: tags("tags_update", "destructive", "Rename, recolour or move a tag.", {
    args: { parentId: { reference: "tag", keepNull: true } },
  }),
  deleteTagsById: tags("tags_delete", "destructive", "Delete a tag. Its items stay."),

  getEntityTypes: types("entity_types_list", "read", "The types that items and places can have."),
  postEntityTypes: types("entity_types_create", "write", "Create a type of item or place.", {
    args: { name: { required: true } },
  }),
  putEntityTypesById: types(
    "entity_types_update",
    "destructive",
    "Change a type. isLocation turns all its things into places or items.",
  ),
  deleteEntityTypesById: types(
    "entity_types_delete",
    "destructive",
    "Delete a type. Homebox refuses while anything has it.",
  ),

  getTemplates: templates("templates_list", "read", "The templates for new items."),
  postTemplates: templates("templates_create", "write", "Create a template of defaults for new items.", templatePlace),
  getTemplatesById: templates("templates_get", "read", "A template with its defaults and custom fields."),
  putTemplatesById: templates("templates_update", "destructive", "Change a template.", templatePlace),
  deleteTemplatesById: templates("templates_delete", "destructive", "Delete a template. Items made from it stay."),
  postTemplatesByIdCreateItem: templates("templates_create_item", "write", "Create an item from a template.", {
    args: { id: { description: "The template's id" }, parentId: parent },
  }),

  getQrcode: labels("qrcode_generate", "read", "A picture of a QR code that holds any text or URL."),
  getLabelmakerEntityById: labels(
    "labels_get_entity",
    "read",
    "A picture of Homebox's own label for any item or container.",
    labelOf("entity"),
  ),
  getLabelmakerItemById: labels(
    "labels_get_item",
    "read",
    "A picture of Homebox's own label for an item.",
    labelOf("item"),
  ),
  getLabelmakerLocationById: labels(
    "labels_get_location",
    "read",
    "A picture of Homebox's own label for a place.",
    labelOf("place"),
  ),
  getLabelmakerAssetById: labels("labels_get_asset", "read", "A picture of Homebox's own label for an asset ID.", {
    args: { id: assetId },
  }),
  printLabelmakerEntityById: labels(
    "labels_print_entity",
    "write",
    "Print the label of any item or container on Homebox's label printer.",
    labelOf("entity"),
  ),
  printLabelmakerItemById: labels(
    "labels_print_item",
    "write",
    "Print an item's label on Homebox's label printer.",
    labelOf("item"),
  ),
  printLabelmakerLocationById: labels(
    "labels_print_location",
    "write",
    "Print a place's label on Homebox's label printer.",
    labelOf("place"),
  ),
  printLabelmakerAssetById: labels(
    "labels_print_asset",
    "write",
    "Print an asset ID's label on Homebox's label printer.",
    {
      args: { id: assetId },
    },
  ),

  getReportingBillOfMaterials: reporting(
    "reporting_bill_of_materials",
    "read",
    "Homebox's bill of materials as CSV: names, makers, serials, quantities and prices. Places and sold or archived things have rows too.",
  ),
  getGroupsStatistics: reporting(
    "group_statistics",
    "read",
    "Homebox's dashboard counts. Its totalItemPrice includes sold items; inventory_overview gives the worth of what is owned.",
  ),
  getGroupsStatisticsTags: reporting(
    "group_statistics_tags",
    "read",
    "Homebox's sum of unit prices per tag: not a count, blind to quantity and child tags, with sold and archived items. For totals use reporting_spend_summary.",
  ),
  getGroupsStatisticsLocations: reporting(
    "group_statistics_locations",
    "read",
    "Homebox's sum of unit prices of the items directly in each place: not a count, blind to quantity and nesting, with sold and archived items. For totals use reporting_spend_summary.",
  ),
  getGroupsStatisticsPurchasePrice: reporting(
    "group_statistics_purchase_price",
    "read",
    "Homebox's unit prices over time, by the day an item was entered and not bought, blind to quantity. For spending use reporting_spend_summary.",
    {
      omit: ["name"],
      args: {
        start: strictDay("YYYY-MM-DD. Default: a month ago"),
        end: strictDay("YYYY-MM-DD, itself not included. Default: now"),
      },
    },
  ),

  postActionsEnsureAssetIds: actions(
    "actions_ensure_asset_ids",
    "write",
    "Give an asset ID to everything that has none.",
  ),
  postActionsEnsureImportRefs: actions(
    "actions_ensure_import_refs",
    "write",
    "Give an import reference to everything that has none.",
  ),
  postActionsSetPrimaryPhotos: actions(
    "actions_set_primary_photos",
    "destructive",
    "Mark a photo as primary on every item with one that is not, even where the item has a primary photo already.",
  ),
  postActionsCreateMissingThumbnails: actions(
    "actions_create_missing_thumbnails",
    "write",
    "Have Homebox draw the thumbnails it lacks.",
  ),
  postActionsZeroItemTimeFields: actions(
    "actions_zero_item_time_fields",
    "destructive",
    "Drop the time of day from every purchase, sale and warranty date.",
  ),
  postActionsWipeInventory: actions(
    "actions_wipe_inventory",
    "admin",
    "Delete every item and every place for good, with their files and maintenance, and the tags if asked.",
    {
      args: {
        wipeLocations: { required: true, description: "Must be true: Homebox deletes the places whatever this says" },
      },
    },
  ),

  getGroupExports: backups("backups_list", "read", "The collection's ZIP backups and restores, with their status."),
  postGroupExports: backups(
    "backups_create",
    "write",
    "Start a ZIP backup of the collection. backups_get shows its progress.",
  ),
  getGroupExportsById: backups("backups_get", "read", "The status and progress of a backup or restore."),
  getGroupExportsByIdDownload: backups(
    "backups_download",
    "admin",
    "Save a finished backup as a ZIP file. Keep it private: it holds notifier URLs.",
  ),
  deleteGroupExportsById: backups("backups_delete", "destructive", "Delete a backup and its ZIP file."),
  postGroupImport: backups("backups_restore", "admin", "Restore a ZIP backup into an empty collection."),

  getGroups: collection("group_get", "read", "The current collection's name and currency."),
  getGroupsAll: collection("group_list", "read", "Every collection that the user belongs to."),
  postGroups: collection("group_create", "admin", "Create an empty collection."),
  putGroups: collection("group_update", "admin", "Change the collection's name or currency.", {
    args: { currency: { description: "A code from currency_list" } },
  }),
  deleteGroups: collection("group_delete", "admin", "Delete the current collection and everything in it for good."),
  getGroupsMembers: collection("group_members_list", "read", "The people who share the collection."),
  deleteGroupsMembersByUserId: collection("group_members_remove", "admin", "Remove a person from the collection."),
  getGroupsInvitations: collection(
    "group_invitations_list",
    "read",
    "The collection's invitations, without their tokens.",
  ),
  postGroupsInvitations: collection(
    "group_invitations_create",
    "admin",
    "Create an invitation to the collection. Its token is shown once.",
    {
      reveal: ["token"],
      args: { expiresAt: { description: `${expiry.description}. Default: in a day` } },
    },
  ),
  postGroupsInvitationsById: collection(
    "group_invitations_accept",
    "admin",
    "Join a collection with an invitation's token.",
    {
      args: { id: { ...secret, name: "token" } },
    },
  ),
  deleteGroupsInvitationsById: collection("group_invitations_delete", "admin", "Withdraw an invitation."),

  getUsersSelf: users("users_self_get", "read", "The signed-in user's name, email and collections."),
  putUsersSelf: users("users_self_update", "admin", "Change the signed-in user's name or email."),
  deleteUsersSelf: users("users_self_delete", "admin", "Delete the signed-in user's account for good."),
  getUsersSelfSettings: users("users_settings_get", "read", "The user's preferences for Homebox's web pages."),
  putUsersSelfSettings: users("users_settings_update", "admin", "Set the user's preferences for Homebox's web pages.", {
    args: { body: { name: "settings", required: true } },
  }),
  getUsersSelfApiKeys: users(
    "users_api_keys_list",
    "read",
    "The user's API keys by name and last use, without the keys themselves.",
  ),
  postUsersSelfApiKeys: users(
    "users_api_keys_create",
    "admin",
    "Create an API key with all the user's rights. It is shown once.",
    {
      reveal: ["token"],
      args: { expiresAt: expiry },
    },
  ),
  deleteUsersSelfApiKeysById: users("users_api_keys_delete", "admin", "Revoke an API key."),
  putUsersSelfChangePassword: users("users_change_password", "admin", "Change the signed-in user's password.", {
    args: { current: { ...secret, required: true }, new: { ...secret, required: true } },
  }),
  postUsersRegister: users("users_register", "admin", "Register a new user.", {
    args: {
      name: { required: true },
      email: { required: true },
      password: { required: true },
      token: { description: "An invitation's token. Without one the user gets a collection of their own" },
    },
  }),
  postUsersForgotPassword: users(
    "users_forgot_password",
    "admin",
    "Have Homebox email a link for resetting a password.",
    {
      openWorld: true,
    },
  ),
  postUsersResetPassword: users(
    "users_reset_password",
    "admin",
    "Set a new password with the token from a reset email.",
  ),
  // These touch nothing but the server's own session, so a read-only server may send them.
  postUsersLogin: { risk: "read", noTool: "The server signs in by itself, and the reply is a secret." },
  getUsersRefresh: { risk: "read", noTool: "It ends the token that the server is using, and the reply is a secret." },
  postUsersLogout: { risk: "read", noTool: "It ends the session that the server is using." },
  getUsersLoginOidc: { risk: "read", noTool: "A step of single sign-on, which only a browser can take." },
  getUsersLoginOidcCallback: { risk: "read", noTool: "A step of single sign-on, which only a browser can take." },

  getNotifiers: notifiers(
    "notifiers_list",
    "read",
    "Where maintenance reminders are sent. URLs are hidden, as they hold secrets.",
  ),
  postNotifiers: notifiers("notifiers_create", "admin", "Add a destination for maintenance reminders.", {
    args: { url: notifierUrl, isActive: { default: true, description: "Default: true" } },
  }),
  putNotifiersById: notifiers("notifiers_update", "admin", "Change a notifier, or switch it on or off.", {
    args: { url: notifierUrl },
  }),
  deleteNotifiersById: notifiers("notifiers_delete", "admin", "Delete a notifier."),
  postNotifiersTest: notifiers("notifiers_test", "admin", "Have Homebox send a test message to a notifier URL.", {
    openWorld: true,
    args: { url: notifierUrl },
  }),

  getStatus: server("status_get", "read", "Homebox's health, version and features. It checks no credentials."),
  getCurrencies: server("currency_list", "read", "The currencies that a collection can use."),
};
