import { Failure, messageOf } from "../../src/base/failure.ts";
import { MAX_LIVE_FILES } from "../../src/inventory/files.ts";
import type { View } from "../../src/inventory/inventory.ts";
import { checkNotReassigned } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { hasFieldTypes, type Thing } from "../../src/inventory/thing.ts";
import { selects } from "../../src/inventory/where/filter.ts";
import type { Catalogue } from "../../src/mcp/catalogue.ts";
import { coerceArguments } from "../../src/mcp/coerce.ts";
import type { Schema } from "../../src/mcp/schema.ts";
import { GATEWAY_GROUP, type Reply } from "../../src/mcp/tool.ts";
import type { Item, MaintenanceEntry } from "../../src/plugins/api.d.ts";
import type { Services } from "../../src/plugins/messages.ts";
import { textOf } from "../../src/plugins/reply.ts";
import { PLUGIN_GROUP } from "../../src/plugins/settings.ts";
import type { Caller, Context } from "../context.ts";
import { toItem } from "./items.ts";

/** The last line of a write's report. */
const CHANGE_LINE = /^Change (\w+)[;,] .*$/gm;
const ASSET_ID = /\b\d{3,}-\d{3}\b/g;
const TYPES_UNREAD =
  "Many records are not read yet, so the plug-in got their number and yes/no fields as text. The reading goes on.";

/** What the server does for a plug-in during one call, and the caveats and changes that the reply must mention. */
export class CallServices implements Services {
  readonly #catalogue: Catalogue<Caller>;
  readonly #context: Context;
  readonly #readOnly: boolean;
  readonly #caveats = new Set<string>();
  readonly #changeLines = new Map<string, string>();
  #snapshot?: Snapshot;
  #hasPartialRead = false;

  constructor(catalogue: Catalogue<Caller>, context: Context, readOnly: boolean) {
    const { permissions } = context;
    this.#catalogue = catalogue;
    this.#context = readOnly ? { ...context, permissions: { ...permissions, write: false, admin: false } } : context;
    this.#readOnly = readOnly;
  }

  async select(where?: unknown): Promise<Item[]> {
    const { inventory } = await this.#context.workspace();
    const selection = await inventory.select(optionalText("where", where), this.#context);
    return this.#toItems(selection.things, selection);
  }

  async search(words: unknown, where?: unknown): Promise<Item[]> {
    const { inventory } = await this.#context.workspace();
    const view = await inventory.filter(optionalText("where", where), this.#context);
    const hits = inventory.search(view.snapshot, requiredText("words", words)).confident;
    const things = hits.map(({ thing }) => thing).filter((thing) => selects(view.filter, thing));
    return this.#toItems(things, view);
  }

  async get(reference: unknown): Promise<Item> {
    const { inventory } = await this.#context.workspace();
    const thing = await inventory.live(await this.#resolve(reference));
    this.#snapshot = inventory.snapshot;
    return toItem(thing, this.#snapshot);
  }

  async maintenance(reference?: unknown): Promise<MaintenanceEntry[]> {
    const { inventory } = await this.#context.workspace();
    return inventory.maintenance(optionalText("reference", reference) && (await this.#resolve(reference)).id);
  }

  async currency(): Promise<string> {
    return (await this.#context.workspace()).inventory.currency;
  }

  async call(tool: unknown, args?: unknown): Promise<string> {
    this.#context.signal.throwIfAborted();
    const name = requiredText("tool", tool);
    const { group, risk } = this.#catalogue.all().find((one) => one.name === name) ?? { risk: "read" };
    // Either could lead back to this plug-in, without end.
    if (group === PLUGIN_GROUP || group === GATEWAY_GROUP) {
      throw new Failure(`A plug-in cannot call ${name}. Call a built-in tool by its own name, or import shared code.`);
    }
    if (risk === "read") return textOf(await this.#catalogue.run(name, args, this.#context));
    if (this.#readOnly) throw new Failure(`${name} is a write, and this plug-in says readOnly: true.`);
    if (this.#hasPartialRead) throw new Failure(`${name} was refused: what the plug-in read was stale or incomplete.`);
    try {
      return this.#recordChanges(textOf(await this.#catalogue.run(name, args, this.#context)));
    } catch (error) {
      this.#recordChanges(messageOf(error));
      throw error;
    }
  }

  /** The plug-in's reply or failure, with the caveats and change ids that it left out. */
  async complete(running: Promise<Reply>): Promise<Reply> {
    const reply = await running.catch((error) => {
      throw error instanceof Failure ? new Failure([...error.lines, ...this.#omittedLines(error.message)]) : error;
    });
    const replyText = textOf(reply);
    // `ref` records an asset ID as shown, so that a later write notices if it has passed to another thing.
    for (const [assetId] of replyText.matchAll(ASSET_ID)) {
      for (const thing of this.#snapshot?.withAssetId(assetId) ?? []) this.#snapshot?.ref(thing);
    }
    const omitted = this.#omittedLines(replyText).join("\n");
    if (!omitted) return reply;
    return typeof reply === "string" ? `${reply}\n${omitted}` : [...reply, { type: "text", text: omitted }];
  }

  #omittedLines(replyText: string): string[] {
    const changes = [...this.#changeLines].filter(([id]) => !replyText.includes(id)).map(([, line]) => line);
    return [...this.#caveats, ...changes];
  }

  #recordChanges(report: string): string {
    for (const [line, id = ""] of report.matchAll(CHANGE_LINE)) this.#changeLines.set(id, line);
    return report;
  }

  async #toItems(things: Thing[], view: View): Promise<Item[]> {
    const { inventory } = await this.#context.workspace();
    const { mirror } = inventory;
    const caveats = [...view.caveats];
    // A number or yes/no field would otherwise come as text, and the text "false" counts as true.
    const untyped = things.filter((thing) => !hasFieldTypes(thing));
    if (untyped.length > MAX_LIVE_FILES) caveats.push(TYPES_UNREAD);
    else if (!mirror.problem) await mirror.files.readOnce(untyped, this.#context);
    const { snapshot } = inventory;
    this.#snapshot = snapshot;
    this.#hasPartialRead ||= caveats.length > 0;
    for (const caveat of caveats) this.#caveats.add(caveat);
    return things.flatMap(({ id }) => snapshot.things.get(id) ?? []).map((thing) => toItem(thing, snapshot));
  }

  /** Matches as strictly as a write does, since the plug-in may go on to write. */
  async #resolve(reference: unknown): Promise<Thing> {
    const { inventory } = await this.#context.workspace();
    const snapshot = await inventory.read(this.#context);
    const text = requiredText("reference", reference);
    if (!this.#readOnly) checkNotReassigned(snapshot, text);
    return snapshot.resolve(text, "entity");
  }
}

/** A plug-in in JavaScript can pass anything. */
function optionalText(name: string, value: unknown, required: string[] = []): string | undefined {
  const schema: Schema = { type: "object", properties: { [name]: { type: "string" } }, required };
  return coerceArguments({ [name]: value }, schema)[name] as string | undefined;
}

function requiredText(name: string, value: unknown): string {
  return optionalText(name, value, [name]) as string;
}
