import { envText } from "../../src/base/env.ts";
import { Failure } from "../../src/base/failure.ts";
import { didYouMean, quote } from "../../src/base/text.ts";
import { KINDS } from "../../src/homelab/kinds.ts";
import type { Lab } from "../../src/homelab/lab.ts";
import { arg } from "../../src/mcp/schema.ts";
import type { HomeboxTool } from "../context.ts";
import { type Declare, toolMaker } from "./declare.ts";

const loadActions = () => import("../../src/homelab/home-assistant/actions.ts");

async function presetTools(lab: Lab, path: string): Promise<HomeboxTool[]> {
  const { readPresets } = await import("../../src/homelab/home-assistant/presets.ts");
  const tool = toolMaker(lab, "ha", loadActions);
  // A faulty file does not stop the server: both tools read it again, and report the fault.
  const names = (await readPresets(path).catch(() => [])).map(({ name }) => name);
  return [
    tool({
      name: "ha_list_scenes",
      description: "List the Home Assistant scene presets that ha_scene can run.",
      run: async () => ({ scenes: await readPresets(path) }),
    }),
    tool({
      name: "ha_scene",
      description: "Run one of the owner's Home Assistant scene presets. It cannot be undone.",
      risk: "destructive",
      input: { scene: names.length > 0 ? arg.oneOf(names) : arg.string() },
      required: ["scene"],
      async run(code, context, { scene }) {
        const preset = (await readPresets(path)).find(({ name }) => name === scene);
        if (!preset) throw new Failure(`HA_SCENES_FILE has no preset ${quote(scene)}.${didYouMean(scene, names)}`);
        return code.runPreset(context, preset);
      },
    }),
  ];
}

export const declare: Declare = async (lab) => {
  const tool = toolMaker(lab, "ha", () => import("../../src/homelab/home-assistant/states.ts"));
  const action = toolMaker(lab, "ha", loadActions);
  const presets = envText(lab.env, "HA_SCENES_FILE");
  const domain = arg.string("Such as light or sensor");
  const tools = [
    tool({
      name: "ha_ping",
      description: "Check that Home Assistant answers, and give its version.",
      run: (code, context) => code.ping(context),
    }),
    tool({
      name: "ha_list_states",
      description: "List Home Assistant entities, such as lights, switches and sensors, with their current states.",
      input: {
        domain,
        prefix: arg.string("The start of the entity id, with or without its domain"),
        limit: arg.integer("Default 100", { minimum: 1, maximum: 1000 }),
      },
      run: (code, context, args) => code.listStates(context, args),
    }),
    tool({
      name: "ha_get_state",
      description: "Get the state and attributes of one Home Assistant entity.",
      input: { entity_id: arg.string("Such as light.kitchen", { maxLength: 255 }) },
      required: ["entity_id"],
      run: (code, context, args) => code.getState(context, args.entity_id),
    }),
    tool({
      name: "ha_list_services",
      description: "List Home Assistant's services (actions). With a domain, also their fields.",
      input: { domain },
      run: (code, context, args) => code.listServices(context, args.domain),
    }),
    action({
      name: "ha_call_service",
      description:
        "Call a Home Assistant service in an allowed domain, as to turn a light on or off. A whole area, device, floor or label is previewed first. It cannot be undone.",
      risk: "destructive",
      input: {
        domain,
        service: arg.string("Such as turn_on"),
        target: arg.anyObject("entity_id, device_id or area_id"),
        entity_id: arg.unlisted(arg.string()),
        data: arg.anyObject("The service's fields"),
        return_response: arg.boolean("For a service that returns data"),
        confirm: arg.string("The token from a preview, alone"),
      },
      run: (code, context, args) => code.callService(context, args),
    }),
    ...(presets ? await presetTools(lab, presets) : []),
  ];
  return { title: KINDS.ha.title, tools, load: () => import("../../src/homelab/home-assistant/devices.ts") };
};
