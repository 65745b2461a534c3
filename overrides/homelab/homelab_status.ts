import { z } from "zod";
import { homelabStatus } from "../../src/homelab/status.ts";
import { page } from "../shared/arguments.ts";
import { defineHomelabTool } from "./define.ts";

export default defineHomelabTool({
  // index.ts puts the names of the configured integrations in place of {integrations}.
  description:
    "Check the whole home lab ({integrations}): problems first, each device with its place and warranty. tools_search finds each service's own tools.",
  risk: "read",
  listed: true,
  openWorld: true,
  input: z.object({ page }),
  run({ page = 1 }, context) {
    // Not awaited, so that the hosts are checked even while Homebox is down.
    const view = context.workspace().then(({ inventory }) => inventory.view(context));
    return homelabStatus(context, context.integrations, view, page);
  },
});
