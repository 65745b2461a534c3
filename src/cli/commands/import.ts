import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import importTool from "../../../overrides/import/items_import.ts";
import { type ImportOptions, previewImport } from "../../../overrides/import/preview.ts";
import { codeOf, Failure, messageOf } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import { coerceArguments } from "../../mcp/coerce.ts";
import { toListing } from "../../mcp/listing.ts";
import { LocalLinks } from "../../mcp/local-links.ts";
import { MAX_FILE_BYTES, readAtMost } from "../../media/limits.ts";
import { type NamedFile, readSource } from "../../media/source.ts";
import type { Run } from "../command.ts";
import { parsePairs, printResult, withTools } from "../one-shot.ts";
import { progressBar } from "../progress-bar.ts";

const TOOL = "items_import";
const USAGE = 'homebox-mcp import <file> [--yes] [--map "Column=field"]… [dateOrder=dmy] [decimal=comma]';
/** A script that leaves its input open must not hang on the question. */
const PIPED_ANSWER_MS = 1000;

export const run: Run = async ({ args, env, signal }) => {
  const { path, options, yes } = parse(args);
  const file = await readNamed(path, signal);
  return withTools({ env, signal }, async (call, app) => {
    if (!app.owner.permissions.write) throw new Failure("Writing is off. Set READONLY=N to import.");
    const { progress, clear } = progressBar(process.stderr);
    const context = { ...app.caller(app.owner, new LocalLinks(app.settings.links)), signal, progress };
    const preview = await previewImport(file, options, context, true).finally(clear);
    const [ending = "", token] = / To apply, pass confirm="(\w+)"$/.exec(preview) ?? [];
    await printResult(
      { content: [{ type: "text", text: preview.slice(0, preview.length - ending.length) }] },
      TOOL,
      app,
    );
    if (!token) return 0;
    if (yes || (await isAgreed(signal))) return printResult(await call(TOOL, { confirm: token }), TOOL, app);
    process.stdout.write("Nothing was changed. To import without being asked, add --yes.\n");
    return 0;
  });
};

function parse(args: string[]): { path: string; options: ImportOptions; yes: boolean } {
  const flags = { yes: { type: "boolean", short: "y" }, map: { type: "string", multiple: true } } as const;
  const { values, positionals } = parseArgs({ args, options: flags, allowPositionals: true, strict: false });
  const { yes, map = [], ...named } = values;
  const [path, ...pairs] = positionals;
  if (!path) throw new Failure(`Name a file: ${USAGE}`);
  const mapping = [map].flat().map((entry) => {
    const [, column, field] = /^(.+)=([^=]+)$/s.exec(String(entry)) ?? [];
    if (!column) throw new Failure(`--map takes Column=field. Usage: ${USAGE}`);
    return { column, field };
  });
  const given = coerceArguments({ mapping, ...named, ...parsePairs(pairs) }, toListing(TOOL, importTool).input);
  const options = importTool.input.parse(given);
  const stray = (["csv", "source", "confirm"] as const).find((key) => options[key]);
  if (stray) throw new Failure(`${stray} is for the tool, not this command. Usage: ${USAGE}`);
  return { path, options, yes: yes === true };
}

/** The person at the shell may name any file, so the allowed folders do not apply. */
async function readNamed(path: string, signal: AbortSignal): Promise<NamedFile> {
  if (/^https?:\/\//i.test(path)) return readSource(path, { roots: [], signal });
  const stream = path === "-" ? process.stdin : createReadStream(path);
  const bytes = await readAtMost(quote(path), stream, MAX_FILE_BYTES).catch((error: unknown) => {
    if (error instanceof Failure) throw error;
    throw new Failure(
      codeOf(error) === "ENOENT"
        ? `There is no file ${quote(path)}.`
        : `${quote(path)} cannot be read: ${messageOf(error)}`,
    );
  });
  return { name: path === "-" ? "standard input" : basename(path), bytes };
}

async function isAgreed(signal: AbortSignal): Promise<boolean> {
  const { stdin, stderr } = process;
  if (stdin.readableEnded) return false;
  if (stdin.isTTY) stderr.write("Import? [y/N] ");
  const answers = createInterface({ input: stdin, terminal: false, signal });
  const timer = stdin.isTTY ? undefined : setTimeout(() => answers.close(), PIPED_ANSWER_MS);
  const { value = "" } = await answers[Symbol.asyncIterator]().next();
  clearTimeout(timer);
  answers.close();
  return /^\s*y(es)?\s*$/i.test(value);
}
