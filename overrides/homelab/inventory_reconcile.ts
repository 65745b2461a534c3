import { z } from "zod";
import { reconcile } from "../../src/homelab/reconcile/reconcile.ts";
import { page } from "../shared/arguments.ts";
import { defineHomelabTool } from "./define.ts";

export default defineHomelabTool({
  description:
    "Compare the home lab's devices with the inventory: missing items, wrong rooms, blank serials. Changes nothing; gives a token that items_edit applies.",
  group: "homelab",
  risk: "read",
  listed: true,
  openWorld: true,
  input: z.object({
    only: z.array(z.enum(["add", "move", "fill"])).optional(),
    skip: z
      .array(z.string())
      .optional()
      .describe("Devices by name, serial or MAC; or a service, for what only it sees"),
    page,
  }),
  run: (args, context) =>
    reconcile(context, context.integrations, context.workspace(), { ...args, mayWrite: context.permissions.write }),
});
