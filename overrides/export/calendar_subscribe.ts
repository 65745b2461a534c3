import { z } from "zod";
import { isLoopback } from "../../src/base/addresses.ts";
import { Failure } from "../../src/base/failure.ts";
import { joinLines, quote } from "../../src/base/text.ts";
import { defineTool } from "../define.ts";

export default defineTool({
  description:
    "Get a secret calendar address (iCal feed) to subscribe to, so that a phone reminds of warranties, expiry, maintenance and loans. " +
    "It replaces the last address. Over HTTP only.",
  // It changes nothing in Homebox, and a read-only server must be able to remind too.
  risk: "read",
  group: "reporting",
  input: z.object({ revoke: z.boolean().optional().describe("End the address, and make no other") }),
  async run({ revoke }, { calendarFeeds, workspace }) {
    if (!calendarFeeds) {
      throw new Failure(
        "A calendar address needs the server to run over HTTP (MCP_TRANSPORT=http). For a file to import, use reporting_export format=ics.",
      );
    }
    const { identity } = (await workspace()).homebox;
    const collection = quote(identity.collection.name);
    const hadOne = await calendarFeeds.has(identity);
    if (revoke) {
      await calendarFeeds.revoke(identity);
      return hadOne
        ? `Your calendar address for ${collection} has ended. A calendar keeps the events that it has until you unsubscribe there.`
        : `You have no calendar address for ${collection}.`;
    }
    const address = await calendarFeeds.issue(identity);
    return joinLines([
      `Calendar of ${collection}: ${address}`,
      "In a calendar app, subscribe to it by its address, and leave its alerts on. It keeps itself up to date.",
      "Anyone who has it can read the names and dates of what is due, and nothing else. It is shown only once; revoke=true ends it.",
      ...(hadOne ? ["Your earlier address no longer works, so subscribe again wherever you used it."] : []),
      ...(isLoopback(new URL(address).hostname)
        ? ["It opens on the server's own computer only. For a phone, set MCP_PUBLIC_URL."]
        : []),
    ]);
  },
});
