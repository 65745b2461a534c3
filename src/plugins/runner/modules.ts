import { readFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { constants, type Module, Script, SourceTextModule, SyntheticModule } from "node:vm";
import { Failure, messageOf } from "../../base/failure.ts";
import type * as Api from "../api.d.ts";
import type { Sources } from "../messages.ts";
import { stampOf } from "../stamp.ts";

const api: typeof Api = { defineTool: (plugin) => plugin, Failure };
const zod = (): Promise<object> => import("./zod.ts");

/** What a plug-in can import with nothing installed. */
const PROVIDED = new Map([
  ["homebox-mcp", async (): Promise<object> => api],
  ["zod", zod],
  ["zod/v4", zod],
]);

/**
 * Loads a plug-in and the scripts that it imports by path, and leaves the rest to Node. Node's own loader would
 * read the files as they are now, when the last good version is wanted, and on Node 20 knows no TypeScript.
 * Loaders such as jiti also look on disk, so an edited `.mjs` helper or a deleted one would break that version.
 */
export class Modules {
  readonly sources: Sources;
  readonly #onRead: (path: string, stamp: string) => void;
  readonly #scripts = new Map<string, Promise<Module>>();
  #linking: Promise<unknown> = Promise.resolve();

  constructor(sources: Sources, onRead: (path: string, stamp: string) => void) {
    this.sources = sources;
    this.#onRead = onRead;
  }

  async import(path: string): Promise<Record<string, unknown>> {
    return (await this.#run(await this.#script(path))).namespace as Record<string, unknown>;
  }

  async #run(module: Module): Promise<Module> {
    // A module cannot be linked by two imports at once.
    const linked = this.#linking.then(() =>
      module.status === "unlinked"
        ? module.link((specifier, { identifier }, { attributes }) => this.#resolve(specifier, identifier, attributes))
        : undefined,
    );
    this.#linking = linked.catch(() => {});
    await linked;
    await module.evaluate();
    return module;
  }

  async #resolve(specifier: string, from: string, attributes: object): Promise<Module> {
    const provided = PROVIDED.get(specifier);
    if (provided) return wrap(await provided());
    const path = /^\.\.?\//.test(specifier) ? await this.#find(specifier, from) : undefined;
    if (path && /\.(m?[jt]s|json)$/.test(path)) return this.#script(path);
    const importer = new Script("(specifier, options) => import(specifier, options)", {
      filename: fileURLToPath(from),
      importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
    });
    return wrap(await importer.runInThisContext()(specifier, { with: attributes }));
  }

  /** TypeScript's users write `./x` or `./x.js` for `./x.ts`. */
  async #find(specifier: string, from: string): Promise<string> {
    const given = fileURLToPath(new URL(specifier, from));
    const candidates = [given, given.replace(/\.js$/, ".ts"), `${given}.ts`, `${given}.js`];
    const kept = candidates.find((path) => path in this.sources);
    if (kept) return kept;
    for (const path of candidates) {
      const stamp = await stampOf(path);
      this.#onRead(path, stamp);
      if (stamp) return path;
    }
    throw new Error(`${basename(fileURLToPath(from))} imports ${specifier}, and there is no such file.`);
  }

  #script(path: string): Promise<Module> {
    const script = this.#scripts.get(path) ?? this.#compile(path);
    this.#scripts.set(path, script);
    return script;
  }

  async #compile(path: string): Promise<Module> {
    this.sources[path] ??= await readScript(path);
    const source = this.sources[path];
    const url = pathToFileURL(path).href;
    try {
      if (path.endsWith(".json")) return wrap({ default: JSON.parse(source) });
      return new SourceTextModule(source, {
        identifier: url,
        initializeImportMeta: (meta) => Object.assign(meta, { url, filename: path, dirname: dirname(path) }),
        importModuleDynamically: async (specifier, _module, attributes) =>
          this.#run(await this.#resolve(specifier, url, attributes)),
      });
    } catch (error) {
      // V8 does not say where a module's syntax is wrong, and the TypeScript parser does.
      if (!path.endsWith(".json")) await withoutTypes(source, path);
      throw new SyntaxError(`${messageOf(error)} (${basename(path)})`);
    }
  }
}

async function readScript(path: string): Promise<string> {
  const bytes = await readFile(path);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${basename(path)} is not UTF-8 text. Save it as UTF-8.`);
  }
  return path.endsWith("ts") ? withoutTypes(text, path) : text;
}

async function withoutTypes(source: string, path: string): Promise<string> {
  return (await import("./typescript.ts")).withoutTypes(source, path);
}

/** Node 20 crashes if it collects a linked `SyntheticModule` that nothing else holds. */
const wrapped: Module[] = [];

function wrap(namespace: object): Module {
  const module = new SyntheticModule(Object.keys(namespace), () => {
    for (const [name, value] of Object.entries(namespace)) module.setExport(name, value);
  });
  wrapped.push(module);
  return module;
}
