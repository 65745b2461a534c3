import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { type Happening, seenId, Timeline } from "../../src/changes/journal/timeline.ts";
import { newsIn } from "../../src/changes/seen/news.ts";
import { slotsOf } from "../../src/changes/slots.ts";
import type { Thing } from "../../src/inventory/thing.ts";

const THING = "ab000000-0000-4000-8000-000000000000";

function happening(knownAt: number, more: Partial<Happening> = {}): Happening {
  const about = { thing: THING, label: "Drill", summary: "", before: {}, after: {} };
  return { change: seenId(knownAt, THING), kind: "changed", at: knownAt, knownAt, ...about, ...more };
}

function newTimeline() {
  const folder = mkdtempSync(join(tmpdir(), "timeline-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return new Timeline(folder);
}

test("a flood of seen changes pushes out the oldest of them, and none of ours", () => {
  const timeline = newTimeline();
  const now = Date.now();
  timeline.add(happening(now - 1, { change: (now - 1).toString(36), step: 0 }));
  for (let count = 0; count < 100; count++) timeline.add(happening(now + count));
  timeline.trim(THING, 256 * 2000);
  const times = timeline.of(THING).map(({ knownAt }) => knownAt - now);
  expect(times).toEqual([-1, ...Array.from({ length: times.length - 1 }, (_, at) => 101 - times.length + at)]);
  expect(times.length).toBeGreaterThan(5);
  expect(times.length).toBeLessThan(20);
});

test("what is too old is dropped, with the names of deleted things", () => {
  const timeline = newTimeline();
  const now = Date.now();
  timeline.add(happening(now - 10, { kind: "deleted" }));
  timeline.add(happening(now));
  timeline.expire(now - 5);
  expect(timeline.seenIds()).toEqual([seenId(now, THING)]);
  expect(timeline.deletions()).toEqual([]);
});

test("whenever each of several processes looks, the rows form one unbroken chain to the present", () => {
  const edit = fc.record({ key: fc.constantFrom("notes", "parentId"), value: fc.constantFrom("", "a", "b") });
  const look = fc.nat(2);
  const property = fc.property(fc.array(fc.oneof(edit, look), { maxLength: 30 }), (events) => {
    const first = { id: THING, description: "", tagIds: [], fields: [], readAt: 1 } as unknown as Thing;
    const held = [first, first, first];
    const recorded: Happening[] = [];
    let thing = first;
    for (const [index, event] of [...events, 0, 1, 2].entries()) {
      const knownAt = (index + 1) * 700;
      if (typeof event === "object") thing = { ...thing, [event.key]: event.value };
      else {
        const after = { ...thing, readAt: knownAt };
        const news = newsIn({ before: held[event], after, thing: after, knownAt, confirmedAt: 0 }, recorded, []);
        if (news) recorded.push(happening(knownAt, news));
        held[event] = after;
      }
    }
    const replayed = { notes: null, parentId: null };
    for (const { before, after } of recorded) {
      expect(replayed).toMatchObject(before);
      expect(replayed).not.toMatchObject(after);
      Object.assign(replayed, after);
    }
    expect(replayed).toEqual({ notes: null, parentId: null, ...slotsOf(thing) });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
