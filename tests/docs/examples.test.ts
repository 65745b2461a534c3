import { expect, test } from "vitest";
import { parsePairs } from "../../src/cli/pairs.ts";
import { sharedSession } from "../support/session.ts";
import { read } from "./pages.ts";

const { text } = await sharedSession(
  { household: true, sampleFiles: true },
  { HOMEBOX_WEB_URL: "https://box.example" },
);

/** Splits a command as a shell would. */
function wordsOf(command: string): string[] {
  const words = command.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

const calls = read("docs/asking.md").match(/(?<= \| `).+(?=` \|$)/gm) ?? [];

test.each(calls)("the manual's example works on the sample household: %s", async (call) => {
  const [tool = "", ...pairs] = wordsOf(call);
  expect(await text(tool, parsePairs(pairs))).not.toMatch(/^(No match|Error)/);
});
