import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const MAX_WORKERS = 8;
/** These compile the project or call every tool. One that started last would leave the other workers idle. */
const SLOW_FILES = /tests\/(codegen\/|faults)/;

class SlowFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const isSlow = (file: TestSpecification): boolean => SLOW_FILES.test(file.moduleId);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    // Loading the server takes longer than most files' tests, so a worker loads it once for all of its files.
    isolate: false,
    // Tests often wait for a timer or another process, so one worker for each core would leave cores idle.
    maxWorkers: Math.min(availableParallelism() + 2, MAX_WORKERS),
    sequence: { sequencer: SlowFilesFirst },
    // Only a test that hangs should reach these limits, however busy the machine is.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { interval: 20, timeout: 15_000 } },
  },
});
