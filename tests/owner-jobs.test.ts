import { rm } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "./attachments/setup.ts";
import { runOwnerJobs } from "./support/owner-jobs.ts";
import { session } from "./support/session.ts";

test("the 25 everyday jobs are all right, in at most 42 calls and 10,000 tokens", async () => {
  const inbox = await temporaryFolder();
  onTestFinished(() => rm(inbox, { recursive: true }));
  const server = await session({ household: true }, { HOMEBOX_MCP_FILE_ROOTS: inbox }, { transport: "stdio" });
  const results = await runOwnerJobs(server, server.homebox, inbox);
  const sum = (key: "calls" | "tokens") => results.reduce((total, result) => total + result[key], 0);
  expect(results.filter(({ problem }) => problem)).toEqual([]);
  expect(results).toHaveLength(25);
  expect(sum("calls")).toBeLessThanOrEqual(42);
  expect(sum("tokens"), JSON.stringify(results)).toBeLessThanOrEqual(10_000);
});
