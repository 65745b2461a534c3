import type { Env } from "../../src/base/env.ts";
import type { HomeboxResource, HomeboxTool } from "../context.ts";

export interface Homelab {
  tools: HomeboxTool[];
  resources: HomeboxResource[];
  close(): Promise<void>;
}

export async function loadHomelab(_env: Env): Promise<Homelab> {
  return { tools: [], resources: [], close: async () => {} };
}
