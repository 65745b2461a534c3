import { parseArgs } from "node:util";
import { overrides } from "../overrides/operations.ts";
import { Failure } from "../src/base/failure.ts";
import type { Description } from "../src/openapi/description.ts";
import { changed, read, write } from "./project.ts";
import { changeReport } from "./report.ts";
import { pull } from "./source.ts";
import { tryOut } from "./trial.ts";

const committed: Description = JSON.parse(read("spec/homebox.json"));
const lock: { version: string; sha256: string } = JSON.parse(read("spec/lock.json"));

async function regenerate(force: boolean): Promise<void> {
  const { distil } = await import("../src/openapi/distil.ts");
  const { generate, hashOf } = await import("./generate.ts");
  const pulled = await pull(process.env);
  const upstream = pulled ? await distil(pulled.document) : committed;
  const version = pulled?.version ?? (hashOf(upstream) === lock.sha256 ? lock.version : "unknown");
  console.log(changeReport(committed, upstream));

  const { files, rows, fixedUpstream } = await generate(upstream, version, overrides);
  const unreviewed = rows.filter(({ reviewed }) => !reviewed);
  list("Corrections in spec/overlay.yaml that Homebox no longer needs", fixedUpstream);
  list(
    "Tools to review in overrides/operations.ts",
    unreviewed.map(({ id, method, path, risk, tool }) => `${id}: ${method} /${path} is ${tool?.name} (${risk})`),
  );
  const news = changed(files);
  const toolFiles = force ? {} : tryOut(news, { compile: Object.keys(news).length > 0 });
  save({ ...news, ...toolFiles });
}

async function check(): Promise<void> {
  const { generate } = await import("./generate.ts");
  const { files } = await generate(committed, lock.version, overrides);
  const stale = Object.keys(changed({ ...files, ...tryOut({}, { compile: false }) }));
  if (stale.length > 0) throw new Failure(`Stale: ${stale.join(", ")}. Run \`make regen\` and commit the result.`);
  console.log("The generated files are up to date.");
}

function save(files: Record<string, string>): void {
  const news = changed(files);
  write(news);
  console.log(Object.keys(news).length > 0 ? `Wrote ${Object.keys(news).join(", ")}.` : "Every file is up to date.");
}

function list(title: string, lines: string[]): void {
  if (lines.length > 0) console.log([title, ...lines].join("\n  "));
}

const flag = { type: "boolean", default: false } as const;
const { values } = parseArgs({ options: { check: flag, tools: flag, force: flag } });
try {
  if (values.check) await check();
  else if (values.tools) save(tryOut({}, { compile: false }));
  else await regenerate(values.force);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  console.error(`${error.message.trimEnd()}\nNo file was changed.`);
  process.exitCode = 1;
}
