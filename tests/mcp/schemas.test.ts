import { expect, test } from "vitest";
import { fileWith } from "../homelab/support.ts";
import { connect } from "../support/client.ts";

// A tool's schema is its contract with users. After a deliberate change, run this with `-u` and read the difference.
test("every tool's description, hints and schema are as recorded", async () => {
  const nowhere = "homelab.invalid";
  const server = await connect({
    READONLY: "N",
    ALLOW_ADMIN: "Y",
    TOOLSETS: "all",
    HA_URL: `http://${nowhere}`,
    HA_TOKEN: "unused-token",
    HA_SCENES_FILE: await fileWith("scenes.json", { evening: "scene.evening" }),
    DOCKER_SERVER1_ENDPOINT: `${nowhere}:2375`,
    OLLAMA_SERVER1: nowhere,
    PIHOLE_MAIN_HOST: nowhere,
    NUT_RACK_HOST: nowhere,
    UNIFI_HOST: nowhere,
    UNIFI_API_KEY: "unused-token",
    PING_TARGET1: nowhere,
    ANSIBLE_INVENTORY_PATH: await fileWith("hosts.ini", nowhere),
    HOMELAB_MCP_CONFIG: await fileWith("services.json", []),
  });
  const { tools } = await server.client.listTools();
  for (const { name, description, annotations, inputSchema, _meta } of tools) {
    // The gateway also shows the arguments that the list leaves out.
    const found =
      name.startsWith("tools_") || _meta?.ui.visibility ? "" : await server.text("tools_search", { q: name });
    const accepted = found ? JSON.parse(found.slice(found.indexOf("\n"))) : inputSchema;
    const listed = Object.keys(inputSchema.properties ?? {});
    expect({ description, annotations, listed, accepted }).toMatchSnapshot(name);
  }
  await server.close();
});
