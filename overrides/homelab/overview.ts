import type { Integration } from "../../src/homelab/integration.ts";
import type { Lab } from "../../src/homelab/lab.ts";
import { arg } from "../../src/mcp/schema.ts";
import { defineTool, type HomeboxTool } from "../context.ts";

const page = arg.integer(undefined, { minimum: 1 });
const listedRead = { group: "homelab", risk: "read", listed: true, openWorld: true } as const;

/** The tools that span every integration and the inventory. */
export function overviewTools(lab: Lab, integrations: Integration[]): HomeboxTool[] {
  return [
    defineTool({
      ...listedRead,
      name: "homelab_status",
      description: `Check the whole home lab (${integrations.map(({ title }) => title).join(", ")}): problems first, each device with its place and warranty. tools_search finds each service's own tools.`,
      input: arg.object({ page }),
      async run({ page = 1 }, context) {
        const { homelabStatus } = await import("../../src/homelab/status.ts");
        const view = context.workspace().then(({ inventory }) => inventory.view(context));
        return homelabStatus({ lab, signal: context.signal }, integrations, view, page);
      },
    }),
    defineTool({
      ...listedRead,
      name: "inventory_reconcile",
      description:
        "Compare the home lab's devices with the inventory: missing items, wrong rooms, blank serials. Changes nothing; gives a token that items_edit applies.",
      input: arg.object({
        only: arg.list(arg.oneOf(["add", "move", "fill"])),
        skip: arg.list(arg.string(), "Devices by name, serial or MAC; or a service, for what only it sees"),
        page,
      }),
      async run(args, context) {
        const { reconcile } = await import("../../src/homelab/reconcile/reconcile.ts");
        const request = { ...args, mayWrite: context.permissions.write };
        return reconcile({ ...context, lab }, integrations, context.workspace(), request);
      },
    }),
  ];
}
