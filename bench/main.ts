// Usage: tsx bench/main.ts [part…], or all. Each part's own file says what it measures.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";

const PARTS = [
  "answers",
  "speed",
  "mirror",
  "edits",
  "every-tool",
  "grouping",
  "history",
  "reports",
  "claim",
  "attachments",
  "documents",
  "import",
  "load",
  "homelab",
  "plugins",
  "views",
];
const asked = process.argv.slice(2);
const parts = asked.includes("all") ? PARTS : asked.length > 0 ? asked : ["answers", "speed"];

const unknown = parts.find((part) => !PARTS.includes(part));
if (unknown) throw new Error(`There is no part "${unknown}". There are: ${PARTS.join(", ")}.`);

const target = process.env.TEST_HOMEBOX_URL || process.env.LOADED ? "a real Homebox" : "the stand-in";
console.log(`Node ${process.version}, ${cpus().length} cores, against ${target}`);
for (const part of parts) {
  console.log(`\n== ${part}`);
  const file = new URL(`${part}.ts`, import.meta.url).pathname;
  if (spawnSync(process.execPath, ["--import", "tsx", file], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
