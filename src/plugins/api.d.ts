// What a plug-in imports from "homebox-mcp". This file is shipped for editors, so it imports only what is shipped too.
import type { output, ZodObject, ZodRawShape, ZodType } from "zod";
import type { EntityOut, EntityUpdate, MaintenanceEntryWithDetails } from "../../generated/types.ts";

/** Gives the handler's arguments their types. It does nothing else. */
export declare function defineTool<Input extends InputSchema = Record<never, never>>(
  plugin: Plugin<Input>,
): Plugin<Input>;

/** Fails the call with a message for the assistant. Any other error counts as a fault in the plug-in. */
export declare class Failure extends Error {}

/** A plug-in file's default export. */
export interface Plugin<Input extends InputSchema = JsonSchema> {
  /** Letters, digits, `_` and `-`. */
  name: string;
  description: string;
  /** Leave it out for a tool without arguments. */
  inputSchema?: Input;
  /** Listed under `READONLY=Y` too, and refused every write. */
  readOnly?: boolean;
  handler(args: ArgumentsOf<Input>, context: Context): Reply | Promise<Reply>;
}

export type JsonSchema = { type: "object"; [keyword: string]: unknown };
export type InputSchema = ZodRawShape | ZodType | JsonSchema;
export type ArgumentsOf<Input> = Input extends ZodType
  ? output<Input>
  : Input extends ZodRawShape
    ? output<ZodObject<Input>>
    : Record<string, unknown>;

export type Content =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource_link"; uri: string; name: string; mimeType?: string }
  | { type: "resource"; resource: { uri: string; mimeType?: string } & ({ text: string } | { blob: string }) };

export type Reply = string | Content | Content[] | { content: Content[]; isError?: boolean };

/** Acts as the person who called the tool, until the handler returns. */
export interface Context {
  inventory: Inventory;
  changes: Changes;
  /** Runs a built-in tool, and gives its text. */
  call(tool: string, args?: object): Promise<string>;
  /** Aborted when the client cancels the call. */
  signal: AbortSignal;
}

/** A `reference` is a name, path, asset ID or UUID. A `where` is a filter such as `in:Garage tag:Tools`. */
export interface Inventory {
  /** What a filter selects. Without one, every item still owned. */
  select(where?: string): Promise<Item[]>;
  /** What matches every word, best first. */
  search(words: string, where?: string): Promise<Item[]>;
  /** One item or place, read live. */
  get(reference: string): Promise<Item>;
  /** The open and completed entries of one item, or of all. */
  maintenance(reference?: string): Promise<MaintenanceEntry[]>;
  /** Such as `USD`. */
  currency(): Promise<string>;
}

/** The built-in write tools. Each gives that tool's reply: a report, or a preview that ends in a token. */
export interface Changes {
  add(items: (ItemValues & { name: string })[]): Promise<string>;
  edit(edit: (Selection | { items: (ItemValues & { id: string })[] }) & Edit): Promise<string>;
  remove(removal: Selection & { permanent?: boolean; moveContentsTo?: string }): Promise<string>;
  logMaintenance(entry: MaintenanceValues): Promise<string>;
  undo(change: string): Promise<string>;
}

export type FieldValue = string | number | boolean;
export type MaintenanceEntry = MaintenanceEntryWithDetails;

type Linked = "parent" | "children" | "entityType" | "tags" | "fields" | "attachments" | "itemCount" | "totalPrice";

/** An item or a place. Dates are `YYYY-MM-DD` or empty, and the price is per unit. */
export interface Item extends Omit<EntityOut, Linked> {
  /** One line to show, as the built-in tools open theirs: `000-012 Tent | Garage/Shelf 1`. */
  label: string;
  /** Where it is, such as `Garage/Shelf 1`. Empty at the top level. */
  path: string;
  parentId: string;
  isPlace: boolean;
  tags: string[];
  /** Custom fields, by name. */
  fields: Record<string, FieldValue>;
  lentTo: string;
  dueBack: string;
  minStock?: number;
}

type Unnamed = "id" | "parentId" | "entityTypeId" | "tagIds" | "fields" | "syncChildEntityLocations";

export interface ItemValues extends Partial<Omit<EntityUpdate, Unnamed>> {
  /** A place or container. A missing path is made. */
  parent?: string;
  /** Missing ones are made. */
  tags?: string[];
  /** Without a `type`, a field keeps its own, and a new one is text. */
  fields?: { name: string; value: FieldValue; type?: "text" | "number" | "boolean" }[];
  lentTo?: string;
  dueBack?: string;
  minStock?: number;
  expires?: string;
  /** How it was lost, such as `stolen`. */
  lost?: string;
  replacementCost?: number;
  /** Such as `8 years`. */
  usefulLife?: string;
  isPlace?: boolean;
}

/** `ids` apply at once. `where`, or only a part of a name, gives a preview, whose token is `confirm`. */
export type Selection = { ids: string[] } | { where: string } | { confirm: string };

export interface Edit {
  set?: ItemValues;
  /** Keys or custom fields to empty. */
  clear?: string[];
  addTags?: string[];
  removeTags?: string[];
  adjustQuantity?: number;
  appendNotes?: string;
  replace?: { key: string; from: string; to?: string };
  /** Raises or lowers a price or a number in a custom field. `by` is such as `70`, `-5` or `10%`. */
  adjust?: { key: string; by: string };
  /** The edit is for only this many of a stack. */
  take?: number;
}

export interface MaintenanceValues {
  /** The item. */
  id: string;
  /** The task. */
  name: string;
  completedDate?: string;
  scheduledDate?: string;
  cost?: number;
  /** Such as `6 months`. */
  repeatEvery?: string;
}
