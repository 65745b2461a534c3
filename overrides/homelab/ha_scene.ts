import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { didYouMean, nameKey, quote } from "../../src/base/text.ts";
import { runPreset } from "../../src/homelab/home-assistant/actions.ts";
import { readPresets } from "../../src/homelab/home-assistant/presets.ts";
import { unlisted } from "../shared/arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Run one of the owner's Home Assistant scene presets. It cannot be undone.",
  risk: "destructive",
  // index.ts lists the owner's presets as the choices.
  input: z.object({ scene: z.string().optional(), name: unlisted(z.string()) }),
  async run(args, context) {
    const scene = args.scene ?? args.name;
    if (!scene) throw new Failure("scene is required.");
    const presets = await readPresets(context.lab.scenesPath);
    const preset = presets.find(({ name }) => nameKey(name) === nameKey(scene));
    if (preset) return runPreset(context, preset);
    const names = presets.map(({ name }) => name);
    throw new Failure(`HA_SCENES_FILE has no preset ${quote(scene)}.${didYouMean(scene, names)}`);
  },
});
