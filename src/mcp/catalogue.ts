import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import { Failure } from "../base/failure.ts";
import type { Task } from "../base/task.ts";
import { clip, didYouMean, escapeRareBreaks, quote } from "../base/text.ts";
import { coerceArguments } from "./coerce.ts";
import { errorResult } from "./errors.ts";
import { type PublishedTool, publishTool } from "./publish.ts";
import type { Permissions, Reply, Tool } from "./tool.ts";
import type { ToolIndex } from "./tool-index.ts";

export interface Permitted {
  permissions: Permissions;
}

/** What is learnt of the built-in tools only once the server runs. */
export interface Amendments<Context> {
  /** Each gives way to any other tool of its name, also one that comes later. */
  added: readonly Tool<Context>[];
  /** The tools that cannot work, by name, each with the reason. */
  hidden: ReadonlyMap<string, string>;
}

/** Every tool there is, and the one place that decides who sees and calls which. */
export class Catalogue<Context extends Permitted> {
  readonly #toolsets: ReadonlySet<string>;
  readonly #builtIn: ReadonlySet<Tool<Context>>;
  readonly #bySource = new Map<string, readonly Tool<Context>[]>();
  readonly #listeners = new Set<() => void>();
  readonly #running = new Set<Promise<unknown>>();
  #amendments: Amendments<Context> = { added: [], hidden: new Map() };
  #byName = new Map<string, Tool<Context>>();
  #index?: Promise<ToolIndex<Context>>;

  /** `toolsets` names the groups to list besides the default tools, or holds `all`. */
  constructor(builtIn: readonly Tool<Context>[], toolsets: readonly string[] = []) {
    this.#toolsets = new Set(toolsets);
    this.#builtIn = new Set(builtIn);
    this.provide("built-in", builtIn);
  }

  /** Replaces the tools from one source and tells the clients. A name already in use fails, and changes nothing. */
  provide(source: string, tools: readonly Tool<Context>[]): void {
    const names = new Set<string>();
    for (const { name } of [...new Map(this.#bySource).set(source, tools).values()].flat()) {
      if (names.has(name)) throw new Failure(`There is already a tool named ${quote(name)}.`);
      names.add(name);
    }
    if (tools.length > 0) this.#bySource.set(source, tools);
    else this.#bySource.delete(source);
    this.#rebuild();
  }

  /** Replaces any earlier amendments, and tells the clients. */
  amend(amendments: Amendments<Context>): void {
    this.#amendments = amendments;
    this.#rebuild();
  }

  /** Gives a function that stops the listening. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  has(name: string): boolean {
    return this.#byName.has(name);
  }

  /** All tools, whoever may call them. */
  all(): Tool<Context>[] {
    return [...this.#byName.values()];
  }

  /** What this caller's model may find and call. */
  enabled(permissions: Permissions): Tool<Context>[] {
    return this.#permitted(permissions).filter((tool) => !tool.appOnly);
  }

  isListed(tool: Tool<Context>): boolean {
    return tool.listed === true || this.#toolsets.has("all") || this.#toolsets.has(tool.group);
  }

  list(permissions: Permissions): PublishedTool[] {
    return this.#permitted(permissions)
      .filter((tool) => tool.appOnly || this.isListed(tool))
      .map(publishTool);
  }

  /** The search index over all tools, built on first use. */
  index(): Promise<ToolIndex<Context>> {
    this.#index ??= import("./tool-index.ts").then(({ ToolIndex }) => new ToolIndex(this.all()));
    return this.#index;
  }

  /** The tool of that name, or a failure that says why the caller cannot have it. */
  find(name: string, permissions: Permissions): Tool<Context> {
    const whyHidden = this.#amendments.hidden.get(name);
    if (whyHidden) throw new Failure(`${name} cannot be used: ${whyHidden}.`);
    const tool = this.#byName.get(name);
    if (!tool || !this.#existsFor(tool, permissions)) {
      const names = this.enabled(permissions).map((other) => other.name);
      throw new Failure(`Unknown tool ${quote(name)}.${didYouMean(clip(name, 100), names)} tools_search finds tools.`);
    }
    const offered = offeredAs(tool, permissions);
    const reason = refusal(offered, permissions);
    if (reason) throw new Failure(reason);
    return offered;
  }

  /** Runs a tool from within another: a failure is thrown. */
  async run(name: string, args: unknown, context: Context & Task): Promise<Reply> {
    const tool = this.find(name, context.permissions);
    return tool.run(coerceArguments(args, tool.input), context);
  }

  /** Runs a tool for a client: a failure is a result. */
  async call(name: string, args: unknown, context: Context & Task): Promise<CallToolResult> {
    const running = this.run(name, args, context);
    this.#running.add(running);
    try {
      const reply = await running;
      const blocks: ContentBlock[] = typeof reply === "string" ? [{ type: "text", text: reply }] : reply;
      return {
        content: blocks.map((block) =>
          block.type === "text" ? { ...block, text: escapeRareBreaks(block.text) } : block,
        ),
      };
    } catch (error) {
      const cancelled = context.signal.aborted && !(error instanceof Failure);
      return errorResult(cancelled ? new Failure("The call was cancelled.") : error);
    } finally {
      this.#running.delete(running);
    }
  }

  /** Resolves when the calls now running have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#running);
  }

  #rebuild(): void {
    const { added, hidden } = this.#amendments;
    const byName = new Map<string, Tool<Context>>();
    for (const tool of [...this.#bySource.values(), added].flat()) {
      if (!byName.has(tool.name) && !hidden.has(tool.name)) byName.set(tool.name, tool);
    }
    this.#byName = byName;
    this.#index = undefined;
    for (const listener of this.#listeners) listener();
  }

  #permitted(permissions: Permissions): Tool<Context>[] {
    return this.all()
      .map((tool) => offeredAs(tool, permissions))
      .filter((tool) => this.#existsFor(tool, permissions) && !refusal(tool, permissions));
  }

  #existsFor(tool: Tool<Context>, permissions: Permissions): boolean {
    return !permissions.guest || this.#builtIn.has(tool) || this.#amendments.added.includes(tool);
  }
}

/** Whoever may not write gets a tool that `writesOnConfirm` as a read, which refuses `confirm`. */
function offeredAs<Context>(tool: Tool<Context>, permissions: Permissions): Tool<Context> {
  const reason = tool.writesOnConfirm && refusal(tool, permissions);
  if (!reason) return tool;
  const { properties } = tool.input;
  return {
    ...tool,
    risk: "read",
    input: { ...tool.input, properties: { ...properties, confirm: { type: "string", unlisted: true } } },
    run: (args, context) => (args.confirm ? Promise.reject(new Failure(reason)) : tool.run(args, context)),
  };
}

function refusal<Context>({ name, risk }: Tool<Context>, permissions: Permissions): string | undefined {
  if (risk !== "read" && !permissions.write) {
    return `${name} is a write, and this connection is read-only. Writing needs READONLY=N on the server and, after a sign-in, "read and write" access.`;
  }
  if (risk === "admin" && !permissions.admin) {
    return `${name} is an admin tool. It needs ALLOW_ADMIN=Y on the server.`;
  }
  return undefined;
}
