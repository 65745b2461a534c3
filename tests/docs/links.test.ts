import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, pages, ROOT, read } from "./pages.ts";

function proseOf(page: string): string {
  return read(page).replace(/^```[\s\S]*?^```/gm, "");
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page: string): string[] {
  const headings = proseOf(page).match(/(?<=^#+ ).+/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function resolves(path: string, anchor?: string): boolean {
  return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
}

test.each(pages)("every relative link in %s resolves", (page) => {
  const links = proseOf(page).match(/(?<=\]\()(?!\w+:)[^)\s]+/g) ?? [];
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    return !resolves(path ? join(dirname(page), path) : page, anchor);
  });
  expect(broken).toEqual([]);
});

test("every page that a message or comment names exists", () => {
  const code = ["src", "overrides", "codegen", "scripts", "bench"].flatMap((folder) => filesIn(folder, ".ts"));
  const files = [...code, ".env.example", "compose.yaml", "Dockerfile", "Makefile"];
  const mentions = files.flatMap((file) =>
    [...read(file).matchAll(/(?<![\w/])(docs\/[\w-]+\.md)(?:#([\w-]+))?/g)].map(([, path = "", anchor]) => ({
      file,
      path,
      anchor,
    })),
  );
  expect(mentions).not.toEqual([]);
  expect(mentions.filter(({ path, anchor }) => !resolves(path, anchor))).toEqual([]);
});

test("the README leads to every page", () => {
  const readme = read("README.md");
  expect(filesIn("docs", ".md").filter((page) => !readme.includes(`(docs/${basename(page)})`))).toEqual([]);
});
