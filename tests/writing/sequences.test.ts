import { onTestFailed, onTestFinished, test, vi } from "vitest";
import { startHomebox } from "../support/homebox.ts";
import { Sequence } from "./model/sequence.ts";
import { startServer } from "./model/server.ts";

// `TEST_SEEDS=1-500` runs more sequences, and `TEST_SEEDS=37` repeats one.
const [first, last = first] = (process.env.TEST_SEEDS ?? "1-6").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
// In this one a create arrives after its step was tried again.
if (!process.env.TEST_SEEDS) seeds.push(37);
const STEPS = 30;
const LONGER_THAN_ANY_REQUEST_MS = 3 * 60_000;

test.each(seeds)("random writes, mishaps and undos change only what was meant (seed %i)", async (seed) => {
  const homebox = await startHomebox();
  const server = await startServer(homebox);
  const realNow = Date.now;
  let skipped = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => realNow() + skipped);
  onTestFinished(async () => {
    await server.close();
    await homebox.close();
    clock.mockRestore();
  });
  const sequence = new Sequence(seed, homebox, server, () => {
    skipped += LONGER_THAN_ANY_REQUEST_MS;
  });
  onTestFailed(() => console.error(sequence.story.join("\n")));
  await sequence.run(STEPS);
});
