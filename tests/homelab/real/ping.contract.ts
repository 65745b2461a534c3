import { expect, test } from "vitest";
import { fileWith, labClient } from "../support.ts";
import { installed } from "./programs.ts";

test.runIf(installed("ping"))("ping (needs ping, and all of 127.0.0.0/8 on loopback)", async () => {
  const { json, text } = await labClient({
    ANSIBLE_INVENTORY_PATH: await fileWith("hosts", "[rack]\n127.0.0.[1:50]\n"),
  });
  expect(await json("ping_host_by_name", { hostname: "127.0.0.7" })).toMatchObject({
    method: "icmp",
    sent: 4,
    received: 4,
  });
  expect(await json("ping_group", { group: "rack" })).toMatchObject({ up: 50, down: 0 });
  expect(await text("homelab_status")).toContain("50 up");
});
