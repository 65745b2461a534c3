// A different edit for each of 500 things in one call, beside the bare requests that those edits need.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { changeIn } from "../tests/support/records.ts";
import { homeboxes } from "./homeboxes.ts";
import { ms, timed } from "./measure.ts";
import { OURS, spawnServer } from "./servers.ts";
import { verdict } from "./targets.ts";

const MAX_EDITS = 500;
const MAX_SLOWDOWN = 1.3;
/** As many as the server sends at once. */
const PARALLEL_REQUESTS = 3;

for await (const { size, env, api } of homeboxes()) {
  const rows: { id: string }[] = (await api("GET", `/entities?page=1&pageSize=${MAX_EDITS}`)).items;
  const bareEdit = async ({ id }: { id: string }): Promise<void> => {
    const { parent, entityType, tags, ...record } = await api("GET", `/entities/${id}`);
    const links = {
      parentId: parent?.id,
      entityTypeId: entityType.id,
      tagIds: tags.map((tag: { id: string }) => tag.id),
    };
    await api("PUT", `/entities/${id}`, { ...record, ...links });
  };
  const inTurn = await timed(() => pLimit(1).map(rows, bareEdit));
  // On SQLite a PUT may fail beside another, and is then sent again.
  const retried = (row: { id: string }, tries = 6): Promise<void> =>
    bareEdit(row).catch((error) => (tries > 1 ? retried(row, tries - 1) : Promise.reject(error)));
  const atOnce = await timed(() => pLimit(PARALLEL_REQUESTS).map(rows, (row) => retried(row)));

  const dataDir = await mkdtemp(join(tmpdir(), "homebox-mcp-bench-"));
  const server = await spawnServer(OURS, { ...env, READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir });
  await server.text("items_search", { where: "has:serial", limit: 0 });
  const items = rows.map(({ id }, index) => ({ id, serialNumber: `SN-${index}`, purchasePrice: index + 0.5 }));
  let reply = "";
  const ours = await timed(async () => {
    reply = await server.text("items_edit", { items });
  });
  await server.text("changes_undo", { change: changeIn(reply) });
  await server.close();
  await rm(dataDir, { recursive: true });

  const target = verdict(`${MAX_SLOWDOWN} times`, ours <= MAX_SLOWDOWN * inTurn);
  console.log(`${size} items: ${rows.length} different edits take ${ms(ours)}`);
  console.log(`  ${(ours / inTurn).toFixed(2)} times a bare GET and PUT of each in turn (${ms(inTurn)}) ${target}`);
  console.log(`  ${(ours / atOnce).toFixed(2)} times those, ${PARALLEL_REQUESTS} at once (${ms(atOnce)})`);
}
