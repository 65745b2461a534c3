import {
  appendFileSync,
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { codeOf, UnknownChange } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import type { Outcome } from "../steps.ts";
import type { Intent } from "./intent.ts";
import { lineOf, readLines } from "./lines.ts";
import { Timeline } from "./timeline.ts";

export const JOURNAL_FORMAT = 1;
const FILE_NAME = /^([\da-z]{8,9})(?:-undoes-([\da-z]+))?\.jsonl$/;

export interface Header {
  format: number;
  id: string;
  title: string;
  at: string;
  steps: number;
  undoes?: string;
  /** The change stopped at its first failure, and its undo must too. */
  stopOnFailure?: boolean;
  /** Its steps went into the timeline as they were written. Absent in journals of 0.1.0. */
  isIndexed?: true;
}

type Line = Partial<Header> & { step?: number; intent?: Intent; outcome?: Outcome; watch?: boolean; end?: string };

/** A change as the journal has it. */
export interface Entry extends Header {
  /** By step. */
  outcomes: Map<number, Outcome>;
  /** Steps whose request may have been sent, and whose outcome was never written. */
  unsettled: Map<number, Intent>;
  /** Steps that got no answer and had no visible effect. They count as failed, and are checked again for a while. */
  watched: Map<number, Intent>;
  /** Why it ended early, or empty. Undefined if the process died, or is still running. */
  end?: string;
  /** Why its file could not be read. It then has no steps. */
  problem?: string;
}

export interface Listed {
  id: string;
  undoes: string | undefined;
  file: string;
}

/**
 * One file of JSON lines per change: a header, then for each step what is about to be sent and how it went.
 * Writes are synchronous, so that a line is in the file before its request leaves.
 */
export class Journal {
  readonly folder: string;
  readonly timeline: Timeline;
  readonly #pendingFolder: string;
  readonly #aliasPath: string;
  #aliases = { size: 0, ids: new Map<string, string>() };
  #lastTime = 0;

  constructor(folder: string) {
    this.folder = folder;
    this.timeline = new Timeline(join(folder, "timeline"));
    this.#pendingFolder = join(folder, "pending");
    this.#aliasPath = join(folder, "aliases.jsonl");
  }

  /** Call with the write lock held. Ids are times, so they sort. */
  begin(about: Omit<Header, "format" | "id" | "at">): Writer {
    const { undoes } = about;
    mkdirSync(this.#pendingFolder, { recursive: true, mode: 0o700 });
    for (;;) {
      this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
      const id = this.#lastTime.toString(36);
      const header: Header = { format: JOURNAL_FORMAT, id, at: new Date().toISOString(), isIndexed: true, ...about };
      const file = `${id}${undoes ? `-undoes-${undoes}` : ""}.jsonl`;
      let writer: Writer | undefined;
      try {
        writer = this.#writer(id, file, "ax");
        writer.append(header);
        return writer;
      } catch (error) {
        if (codeOf(error) === "EEXIST") continue;
        // A full disk still takes an empty file, which would pass for the latest change.
        writer?.close();
        if (writer) rmSync(join(this.folder, file));
        throw error;
      }
    }
  }

  resume({ id, file }: Listed): Writer {
    return this.#writer(id, file, "a");
  }

  /** Newest first. */
  list(): Listed[] {
    return listedIn(this.folder);
  }

  /** The changes that may hold unsettled steps. With the lock held, no process is still working on them. */
  pending(): Listed[] {
    return listedIn(this.#pendingFolder);
  }

  /** Never throws: one bad file must not hide the rest of the history. */
  read({ id, file }: Listed): Entry {
    const blank = (title: string): Entry => ({
      format: JOURNAL_FORMAT,
      id,
      title,
      at: new Date(Number.parseInt(id, 36)).toISOString(),
      steps: 0,
      outcomes: new Map(),
      unsettled: new Map(),
      watched: new Map(),
    });
    let lines: Line[];
    try {
      lines = readLines<Line>(join(this.folder, file));
    } catch (error) {
      return { ...blank("(unreadable)"), problem: `Its journal file ${file} cannot be read (${codeOf(error)}).` };
    }
    const entry: Entry = { ...blank("(damaged)"), ...(lines[0]?.format !== undefined && lines[0]) };
    if (entry.format > JOURNAL_FORMAT) {
      const problem = `It was written by a newer homebox-mcp (journal format ${entry.format}). Upgrade this one.`;
      return { ...blank("(unreadable)"), format: entry.format, problem };
    }
    for (const { step = 0, intent, outcome, watch, end } of lines) {
      const sent = entry.unsettled.get(step);
      // A step that failed may be tried again, so its latest line counts.
      if (intent || outcome) for (const steps of [entry.outcomes, entry.unsettled, entry.watched]) steps.delete(step);
      if (intent) entry.unsettled.set(step, intent);
      if (outcome) entry.outcomes.set(step, outcome);
      if (watch && sent) entry.watched.set(step, sent);
      if (end !== undefined) entry.end = end;
    }
    return entry;
  }

  find(id: string): Listed {
    const wanted = changeIdIn(id);
    const found = this.list().find((listed) => listed.id === wanted);
    if (!found)
      throw new UnknownChange(
        `There is no change ${quote(id)} in the journal. changes_list shows those that are kept.`,
      );
    return found;
  }

  /** Adds a change to the timeline, if the version that wrote it did not. */
  index(listed: Listed): void {
    const { id, at, isIndexed, outcomes } = this.read(listed);
    if (isIndexed) return;
    for (const [step, outcome] of outcomes) this.timeline.addOutcome(id, step, outcome, Date.parse(at));
  }

  /** Homebox lets nobody choose a UUID, so what is brought back has a new one. Older entries follow it. */
  alias(from: string, to: string): void {
    appendFileSync(this.#aliasPath, lineOf({ from, to }), { mode: 0o600 });
    this.#aliases.ids.set(from, to);
  }

  /** Takes in the aliases that other processes wrote. */
  loadAliases(): void {
    const size = statSync(this.#aliasPath, { throwIfNoEntry: false })?.size ?? 0;
    if (size === this.#aliases.size) return;
    const lines = readLines<{ from: string; to: string }>(this.#aliasPath);
    this.#aliases = { size, ids: new Map(lines.map(({ from, to }) => [from, to])) };
  }

  currentId(id: string): string {
    const next = this.#aliases.ids.get(id);
    return next === undefined ? id : this.currentId(next);
  }

  /** The ids that a thing had before it was deleted and brought back, oldest first. */
  formerIds(id: string): string[] {
    return [...this.#aliases.ids.keys()].filter((former) => this.currentId(former) === id);
  }

  #writer(id: string, file: string, flags: string): Writer {
    const descriptor = openSync(join(this.folder, file), flags, 0o600);
    return new Writer(id, descriptor, join(this.#pendingFolder, file), this.timeline);
  }
}

export class Writer {
  readonly id: string;
  readonly #descriptor: number;
  readonly #marker: string;
  readonly #timeline: Timeline;
  readonly #unsettled = new Set<number>();
  #isMarked = false;

  constructor(id: string, descriptor: number, marker: string, timeline: Timeline) {
    this.id = id;
    this.#descriptor = descriptor;
    this.#marker = marker;
    this.#timeline = timeline;
  }

  append(line: Line): void {
    appendFileSync(this.#descriptor, lineOf(line));
  }

  intend(step: number, intent: Intent): void {
    if (!this.#isMarked) writeFileSync(this.#marker, "");
    this.#isMarked = true;
    this.append({ step, intent });
    this.#unsettled.add(step);
    // After a delete this line is the only copy, so it has to outlive a power cut too.
    if (intent.kind === "delete" || intent.kind === "drop") fsyncSync(this.#descriptor);
  }

  settle(step: number, { reply: _reply, ...outcome }: Outcome): void {
    this.append({ step, outcome });
    this.#unsettled.delete(step);
    this.#timeline.addOutcome(this.id, step, outcome);
  }

  watch(step: number, outcome: Outcome): void {
    this.append({ step, outcome, watch: true });
  }

  leaveOpen(step: number): void {
    this.#unsettled.add(step);
  }

  /** Call before giving up the lock. */
  pause(): void {
    if (this.#unsettled.size === 0) rmSync(this.#marker, { force: true });
    // Whoever holds the lock next may settle the open steps, and take the marker away.
    this.#isMarked = false;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

export function changeIdIn(given: string): string {
  return given
    .trim()
    .toLowerCase()
    .replace(/^(change\s+|#)/, "");
}

function listedIn(folder: string): Listed[] {
  const files = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
  return files
    .sort()
    .reverse()
    .flatMap((file) => {
      const [, id, undoes] = FILE_NAME.exec(file) ?? [];
      return id ? [{ id, undoes, file }] : [];
    });
}
