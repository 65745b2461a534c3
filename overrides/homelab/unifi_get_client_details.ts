import { z } from "zod";
import { clientDetails } from "../../src/homelab/unifi.ts";
import { unifiIdentifier } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get a UniFi client's addresses, and where and since when it is connected.",
  risk: "read",
  input: z.object({ client_identifier: unifiIdentifier }),
  run: ({ client_identifier }, context) => clientDetails(context, client_identifier),
});
