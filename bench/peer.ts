import { encode } from "gpt-tokenizer";
import type { Bench } from "./homeboxes.ts";
import { medianOf, memoryMb, ms, timed } from "./measure.ts";
import { type Spawned, spawnServer } from "./servers.ts";
import type { Work } from "./speed.ts";

export function startPeer(command: string[], { env }: Bench): Promise<Spawned> {
  return spawnServer(command, { HOMEBOX_URL: env.HOMEBOX_URL, HOMEBOX_TOKEN: env.HOMEBOX_API_KEY });
}

/** The same work through the tools of dgahagan's homebox-mcp, the best peer. */
export async function measurePeer(
  peer: Spawned,
  { api }: Bench,
  { queries, room, moved, destination }: Work,
  report: (what: string, figure: string) => void,
): Promise<void> {
  report("peer: tool list", `${encode(JSON.stringify(peer.tools)).length} tokens, ${peer.tools.length} tools`);
  report(
    "peer: warm search",
    ms(await medianOf(61, (run) => timed(() => peer.text("search_items", { query: queries[run] })))),
  );
  report("peer: memory", `${memoryMb(peer.pid)} MB`);
  // Its listing has no prices, so each item has to be read.
  let count = 0;
  const worth = await timed(async () => {
    const { items } = await peer.json("location_contents", {
      location: room.name,
      recursive: true,
      max_items: 100_000,
    });
    for (const { assetId } of items) await peer.text("get_item", { identifier: assetId });
    count = items.length;
  });
  report("peer: a room's worth", `${ms(worth)}, ${count + 1} calls`);
  const bulk = await timed(async () => {
    for (const { assetId } of moved) await peer.text("move_item", { identifier: assetId, location: destination.name });
  });
  report(`peer: ${moved.length} items moved`, ms(bulk));
  await peer.close();
  for (const { id, parent } of moved) await api("PATCH", `/entities/${id}`, { parentId: parent?.id });
}
