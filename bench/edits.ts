// A different edit for each of 500 things in one call, beside the bare requests that those edits need.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Api } from "../tests/support/homebox.ts";
import { changeIn } from "../tests/support/records.ts";
import { homeboxes } from "./homeboxes.ts";
import { median, ms, timed } from "./measure.ts";
import { OURS, spawnServer } from "./servers.ts";
import { verdict } from "./targets.ts";

const MAX_EDITS = 500;
const MAX_SLOWDOWN = 1.3;
const ROUNDS = 3;

/** Saves each record as it is, which costs Homebox as much as a changed one. */
async function bareEdits(api: Api, ids: string[]): Promise<void> {
  for (const id of ids) {
    const { parent, entityType, tags, ...record } = await api("GET", `/entities/${id}`);
    const tagIds = tags.map((tag: { id: string }) => tag.id);
    await api("PUT", `/entities/${id}`, { ...record, parentId: parent?.id, entityTypeId: entityType.id, tagIds });
  }
}

process.env.SIZES ??= "2000";
for await (const { size, env, api } of homeboxes()) {
  const rows: { id: string }[] = (await api("GET", `/entities?page=1&pageSize=${MAX_EDITS}`)).items;
  const ids = rows.map(({ id }) => id);
  const items = ids.map((id, index) => ({ id, serialNumber: `SN-${index}`, purchasePrice: index + 0.5 }));
  const dataDir = await mkdtemp(join(tmpdir(), "homebox-mcp-bench-"));
  const floors: number[] = [];
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    // No server runs meanwhile, as it would read each record that is saved.
    floors.push(await timed(() => bareEdits(api, ids)));
    const server = await spawnServer(OURS, { ...env, READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir });
    await server.text("items_search", { where: "has:serial", limit: 0 });
    let reply = "";
    times.push(
      await timed(async () => {
        reply = await server.text("items_edit", { items });
      }),
    );
    await server.text("changes_undo", { change: changeIn(reply) });
    await server.close();
  }
  await rm(dataDir, { recursive: true });
  const slowdown = median(times) / median(floors);
  console.log(
    `${size} items: ${ids.length} different edits take ${ms(median(times))}, ${slowdown.toFixed(2)} times ` +
      `a bare GET and PUT of each (${ms(median(floors))}) ${verdict(`${MAX_SLOWDOWN} times`, slowdown <= MAX_SLOWDOWN)}`,
  );
}
