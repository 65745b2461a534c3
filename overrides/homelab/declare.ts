import type { Integration, LabContext } from "../../src/homelab/integration.ts";
import type { HostKind } from "../../src/homelab/kinds.ts";
import type { Lab } from "../../src/homelab/lab.ts";
import { arg, type Shape, type Values } from "../../src/mcp/schema.ts";
import type { Risk } from "../../src/mcp/tool.ts";
import { defineTool, type HomeboxResource, type HomeboxTool } from "../context.ts";
import { cappedJson } from "../shared/capped-json.ts";

/** What an integration adds to the server. */
export interface Offering extends Integration {
  tools: HomeboxTool[];
  resources?: HomeboxResource[];
}

export type Declare = (lab: Lab) => Offering | Promise<Offering>;

interface Declaration<Code, S extends Shape, Required extends keyof S & string> {
  name: string;
  description: string;
  risk?: Risk;
  input?: S;
  required?: readonly Required[];
  run(code: Code, context: LabContext, args: Values<S, Required>): Promise<object>;
}

type ToolMaker<Code> = <S extends Shape = Record<never, never>, Required extends keyof S & string = never>(
  declaration: Declaration<Code, S, Required>,
) => HomeboxTool;

/** Makes a group's tools: reads unless they say otherwise, replying in JSON, their code loaded on first use. */
export function toolMaker<Code>(lab: Lab, group: string, load: () => Promise<Code>): ToolMaker<Code> {
  return ({ input, required, run, risk = "read", ...named }) =>
    defineTool({
      ...named,
      group,
      risk,
      openWorld: true,
      input: arg.object(input ?? ({} as NonNullable<typeof input>), required),
      run: async (args, { signal }) => cappedJson(await run(await load(), { lab, signal }, args)),
    });
}

export const hostArgument = arg.string("A configured host's name. May be left out if there is only one");

/** The tool that each group with hosts in the Ansible inventory has. */
export function reloadTool(lab: Lab, group: string, ...kinds: HostKind[]): HomeboxTool {
  return toolMaker(
    lab,
    group,
    () => import("../../src/homelab/hosts.ts"),
  )({
    name: `${group}_reload_inventory`,
    description: `Read the Ansible inventory again, and name the ${group} hosts.`,
    run: (code) => code.reloadHosts(lab, kinds),
  });
}
