import { userInfo } from "node:os";
import { expect, test } from "vitest";
import { freePort } from "../fakes/server.ts";
import { folderWith, labClient } from "../support.ts";
import { installed, PATIENCE, start } from "./programs.ts";

const upsd = installed("upsd");
const driver = installed("dummy-ups");

test.runIf(upsd && driver)("NUT (needs upsd and dummy-ups)", async () => {
  const port = await freePort();
  const folder = await folderWith({
    "upsd.conf": `LISTEN 127.0.0.1 ${port}\n`,
    "upsd.users": "",
    "ups.conf": String.raw`
[rack]
driver = dummy-ups
port = rack.dev
desc = "The \"big\" one \\ left"
[spare]
driver = dummy-ups
port = rack.dev
`,
    "rack.dev": "ups.status: OB LB\nbattery.charge: 9\nbattery.runtime: 150\nups.serial: AS1234500001\n",
  });
  const env = { NUT_CONFPATH: folder, NUT_STATEPATH: folder, NUT_ALTPIDPATH: folder };
  const inForeground = ["-D", "-u", userInfo().username];
  start(driver, ["-a", "rack", ...inForeground], env);
  start(upsd, inForeground, env);
  const { json, text, failure } = await labClient({ NUT_PI_HOST: `127.0.0.1:${port}` });

  await expect
    .poll(
      async () => (await json("ups_get_status")).hosts[0].ups?.sort((a, b) => a.name.localeCompare(b.name)),
      PATIENCE,
    )
    .toEqual([
      {
        name: "rack",
        description: 'The "big" one \\ left',
        status: "OB LB",
        meaning: "on battery, low battery",
        chargePercent: 9,
        runtimeMinutes: 2.5,
      },
      { name: "spare", error: expect.stringContaining("DRIVER-NOT-CONNECTED") },
    ]);
  expect((await json("ups_get_details", { ups_name: "rack" })).ups[0].variables["device.serial"]).toBe("AS1234500001");
  expect(await failure("ups_get_details", { ups_name: 'no "such" #1' })).toContain("UNKNOWN-UPS");
  expect(await text("homelab_status")).toMatch(/DEGRADED NUT .*rack@pi: on battery/);
});
