import { z } from "zod";
import { readPresets } from "../../src/homelab/home-assistant/presets.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the Home Assistant scene presets that ha_scene can run.",
  risk: "read",
  input: z.object({}),
  run: async (_args, { lab }) => ({ scenes: await readPresets(lab.scenesPath) }),
});
