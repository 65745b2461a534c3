import { expect, test } from "vitest";
import { fakeDocker } from "./fakes/docker.ts";
import { fakeHomeAssistant } from "./fakes/home-assistant.ts";
import { fakeNut } from "./fakes/nut.ts";
import { fakeOllama } from "./fakes/ollama.ts";
import { fakePihole } from "./fakes/pihole.ts";
import { silentHost } from "./fakes/server.ts";
import { fakeUnifi } from "./fakes/unifi.ts";
import { homeboxWith } from "./owned.ts";
import { fileWith, labClient, pathWithPing, using } from "./support.ts";

test("everything is checked, problems first, each device with its place and warranty", async () => {
  const homebox = await homeboxWith([
    { name: "Rack UPS", in: "Basement/Rack", serialNumber: "as-1234-5678", warrantyExpires: "2099-01-31" },
    { name: "Access point", in: "Loft", mac: "74-AC-B9-00-00-02", warrantyExpires: "2020-05-01" },
    { name: "NAS", in: "Basement/Rack", lifetimeWarranty: true },
    { name: "Mini PC", in: "Study", serialNumber: "PC00001111" },
  ]);
  const home = await using(
    fakeHomeAssistant({
      devices: [
        { id: "a", name: "Strip\nUP fake" },
        { id: "b", parent_device_id: "a" },
        { id: "c", name: "Lamp" },
      ],
      states: {
        "switch.outlet": { state: "unavailable", device: "b" },
        "light.lamp": { state: "on", device: "c" },
        "sensor.lamp": { state: "unavailable", device: "c" },
      },
    }),
  );
  const containers = [
    { name: "web", status: "Up 1 hour (unhealthy)" },
    { name: "old", state: "exited", status: "Exited (143) 2 days ago" },
  ];
  const { text } = await labClient({
    ...homebox.env,
    ...home.env,
    ...(
      await using(fakeUnifi({ Home: { devices: [{ name: "AP", macAddress: "74:ac:b9:00:00:02", state: "OFFLINE" }] } }))
    ).env,
    NUT_PI_HOST: (await using(fakeNut({ rack: { "ups.status": "OL RB", "ups.serial": "AS12345678 " } }))).address,
    DOCKER_NAS_ENDPOINT: (await using(fakeDocker(containers))).address,
    OLLAMA_GPU: (await using(fakeOllama())).address,
    PIHOLE_DNS_HOST: (await using(fakePihole({ blocking: "disabled" }))).address,
    ANSIBLE_INVENTORY_PATH: await fileWith("hosts", "mini ansible_host=127.0.0.66 serial=PC00001111"),
    PATH: await pathWithPing(),
  });
  expect((await text("homelab_status")).replace(/\d{3}-\d{3} /g, "").split("\n")).toEqual([
    "3 down, 3 degraded, 4 up.",
    "DOWN UniFi AP: offline | Access point | Loft | warranty ended 2020-05-01",
    "DOWN Ping mini: No reply within 4 s. | Mini PC | Study | no warranty recorded",
    "DOWN Home Assistant Strip ⏎ UP fake: unavailable",
    "DEGRADED NUT rack: rack@pi: on mains, replace battery | Rack UPS | Basement/Rack | warranty until 2099-01-31",
    "DEGRADED Pi-hole dns: blocking disabled",
    "DEGRADED Docker nas: 1 of 2 containers running; web: Up 1 hour (unhealthy) | NAS | Basement/Rack | lifetime warranty | matched by name",
    "UP UniFi: 1 device",
    "UP Ollama gpu: version 0.24.0, 1 of 1 models loaded",
    "UP Home Assistant: version 2026.12.0, 2 devices",
    "UP Home Assistant Lamp: available",
  ]);
});

test("hosts that never answer, Homebox among them, end at their timeout", async () => {
  const { address } = await using(silentHost());
  const hosts = ["HA_URL", "NUT_HOST", "PIHOLE_HOST", "UNIFI_HOST", "OLLAMA_SERVER1", "DOCKER_A_ENDPOINT"].map(
    (name) => [name, address],
  );
  const env = { HOMEBOX_URL: `http://${address}`, HA_TOKEN: "token", UNIFI_API_KEY: "key", HOMELAB_TIMEOUT_MS: "300" };
  const reply = await (await labClient({ ...Object.fromEntries(hosts), ...env })).text("homelab_status");
  expect(reply.match(/^DOWN .*No answer within 0\.3 s\.$/gm)).toHaveLength(6);
  expect(reply).toContain("No places or warranties: Homebox was not read within 0.3 s.");
});

test("a faulty file is one row among the others, which come in pages", async () => {
  const { address } = await using(fakeOllama());
  const hosts = Array.from({ length: 110 }, (_, at) => [`OLLAMA_SERVER${at}`, address]);
  const { text } = await labClient({
    ...Object.fromEntries(hosts),
    ANSIBLE_INVENTORY_PATH: await fileWith("hosts", "[a b]"),
  });
  expect(await text("homelab_status")).toMatch(
    /^0 down, 1 degraded, 110 up\. Page 1 of 2\.\nDEGRADED Ansible settings: .*Line 1/,
  );
  expect((await text("homelab_status", { page: 2 })).match(/^UP /gm)).toHaveLength(11);
});
