import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AssetIds } from "../../src/changes/apply/asset-ids.ts";

test("retired asset IDs stay retired when their file is compacted", async () => {
  const folder = await mkdtemp(join(tmpdir(), "homebox-mcp-ids-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, "ids");
  const ids = new AssetIds(path, []);
  for (let number = 1; number <= 120; number++) ids.retire(String(number));
  new AssetIds(path, []);
  expect((await readFile(path, "utf8")).trim().split("\n")).toHaveLength(1);
  expect(await readdir(folder)).toEqual(["ids"]);
  expect(await new AssetIds(path, []).next(Promise.resolve({ assetId: "000-001" }))).toBe("000-121");
});
