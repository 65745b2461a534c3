// What keeps the bundle's start-up near Node's own.
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Plugin } from "esbuild";

/** On one line, or on several up to the next that is not indented. */
const TOP_LEVEL_SCHEMA = /^const (\w+Schema) = (.*|.*\n(?:\t.*\n|[^\t\n].*[^;\n]\n)*\S.*?);$/gm;

/**
 * The SDK is most of what start-up loads. It gets a copy of zod of its own, which can be trimmed to what it uses,
 * no JSON Schema validator, which only elicitation would need, and only those of its schemas that something reads.
 */
export const leanSdk: Plugin = {
  name: "lean-sdk",
  setup({ onResolve, onLoad, resolve }) {
    onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, () => ({ path: "shims", namespace: "sdk" }));
    onLoad({ filter: /./, namespace: "sdk" }, () => ({
      contents: "export const { process } = globalThis; export class DefaultJsonSchemaValidator {}",
    }));
    onResolve({ filter: /^zod|^\./ }, async ({ path, importer, resolveDir, kind, pluginData }) => {
      const forSdk = pluginData === "sdk" || (path.startsWith("zod") && importer.includes("@modelcontextprotocol"));
      return forSdk ? { ...(await resolve(path, { resolveDir, kind })), suffix: "?sdk" } : undefined;
    });
    onLoad({ filter: /@modelcontextprotocol.core.dist/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(TOP_LEVEL_SCHEMA, "const $1 = /* @__PURE__ */ (() => $2)();"),
    }));
    onLoad({ filter: /node_modules.zod/ }, async ({ path, suffix }) =>
      suffix ? { contents: await readFile(path), pluginData: "sdk" } : undefined,
    );
  },
};

/**
 * esbuild makes a chunk for each set of lazy imports that share a file, which leaves start-up with dozens of small
 * ones to load. When every lazy import also names the start-up files, those all land in one.
 */
export function oneStartChunk(root: string, startFiles: string[]): Plugin {
  return {
    name: "one-start-chunk",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) =>
        kind === "dynamic-import" ? { path: relative(root, join(resolveDir, path)), namespace: "lazy" } : undefined,
      );
      onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
        const from = JSON.stringify(`./${path}`);
        const hasDefault = /^export default /m.test(await readFile(join(root, path), "utf8"));
        const lines = [
          ...startFiles.map((file) => `import "./${file}";`),
          `export * from ${from};`,
          hasDefault ? `export { default } from ${from};` : "",
        ];
        return { contents: lines.join("\n"), resolveDir: root };
      });
    },
  };
}

/** Importing one of Node's modules runs all its lazy getters, and so loads much that we never use. */
export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:(fs|module|os|process|util)$/ }, ({ path }) => ({ path, namespace: "builtin" }));
    onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};
