import { join } from "node:path";
import { expect, test } from "vitest";
import { startHomebox } from "../../support/homebox.ts";
import { freePort } from "../fakes/server.ts";
import { fileWith, folderWith, labClient, using } from "../support.ts";
import { PATIENCE, start } from "./programs.ts";

const python = process.env.HA_PYTHON ?? "";

test.runIf(python)("Home Assistant (needs HA_PYTHON)", async () => {
  const port = await freePort();
  const home = start(python, [join(import.meta.dirname, "home_assistant.py"), await folderWith(), `${port}`]);
  await expect.poll(home.output, PATIENCE).toMatch(/^token \S+\n/m);
  const env = {
    ...(await using(startHomebox())).env,
    HA_URL: `http://127.0.0.1:${port}`,
    HA_TOKEN: /^token (\S+)/m.exec(home.output())?.[1],
    HA_SCENES_FILE: await fileWith("scenes.json", { dark: "scene.dark", arrive: "scene.arrive" }),
    READONLY: "N",
  };
  const { json, text, failure } = await labClient(env);

  expect(await json("ha_ping")).toMatchObject({ ok: true, state: "RUNNING" });
  expect((await json("ha_list_states", { domain: "light" })).states).toEqual([
    { entity_id: "light.desk", state: "off", name: "Desk" },
  ]);
  expect(await failure("ha_get_state", { entity_id: "light.desc" })).toContain('Did you mean "light.desk"');
  const { services } = await json("ha_list_services", { domain: "light" });
  expect(services).toContainEqual(
    expect.objectContaining({ service: "turn_on", fields: expect.arrayContaining(["brightness", "flash"]) }),
  );

  const on = { domain: "light", service: "turn_on", target: { entity_id: "light.desk" } };
  expect((await json("ha_call_service", on)).changed).toMatchObject([{ entity_id: "light.desk", state: "on" }]);
  expect(await failure("ha_call_service", { ...on, data: { glow: 1 } })).toMatch(/HTTP 400.*ha_list_services\.$/);
  await text("ha_scene", { scene: "dark" });
  expect((await json("ha_get_state", { entity_id: "light.desk" })).state).toBe("off");
  expect(await failure("ha_scene", { scene: "arrive" })).toContain("lock.front");

  const switchOn = (target: object) => ({ domain: "switch", service: "turn_on", target });
  expect(await failure("ha_call_service", switchOn({ entity_id: "switch.gate_relay" }))).toContain("lock.gate_relay");
  expect(await failure("ha_call_service", switchOn({ area_id: "moon" }))).toContain('no area_id "moon"');
  expect((await json("ha_call_service", switchOn({ entity_id: "all" }))).leftOut.join()).toContain("lock.gate_relay");
  const garden = await json("ha_call_service", switchOn({ area_id: "garden" }));
  const { changed } = await json("ha_call_service", { confirm: /confirm="(\w+)"/.exec(garden.preview)?.[1] });
  expect(changed).toMatchObject([{ entity_id: "switch.pond", state: "on" }]);
  expect((await json("ha_get_state", { entity_id: "lock.gate_relay" })).state).toBe("locked");

  // Two integrations, a child and a service make one device.
  expect(await text("homelab_status")).toMatch(/^DOWN Home Assistant Power strip: unavailable[\s\S]*, 1 device\b/m);
  const preview = await text("inventory_reconcile");
  expect(preview).toMatch(/Power strip.*PS4-000123.*00:11:22:33:44:01.*Study/);
  await text("items_edit", { confirm: /confirm="([^"]+)"/.exec(preview)?.[1] });
  expect(await text("inventory_reconcile")).toContain("Nothing to change");

  const stranger = await labClient({ ...env, HA_TOKEN: "not a token" });
  expect(await stranger.failure("ha_ping")).toContain("refused HA_TOKEN");
  expect(await stranger.text("homelab_status")).toContain("refused HA_TOKEN");
});
