import { join } from "node:path";
import { onTestFinished } from "vitest";
import { connect } from "./client.ts";
import type { SeenRequest } from "./proxy.ts";
import type { Session } from "./session.ts";

export const isRecordRead = ({ method, path }: SeenRequest) =>
  method === "GET" && /\/entities\/[\da-f-]{36}$/.test(path);

/** A second server on a data folder in which another has saved its cache. */
export async function restarted(first: Session, env = {}, between = async (_dataDir: string) => {}) {
  const settings = { ...first.settings, HOMEBOX_MCP_DATA_DIR: join(first.dataDir, "kept") };
  const before = await connect(settings);
  await before.text("items_search", { q: "anything" });
  await before.close();
  await between(settings.HOMEBOX_MCP_DATA_DIR);
  const after = await connect({ ...settings, ...env });
  onTestFinished(after.close);
  return after;
}
