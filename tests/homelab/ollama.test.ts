import { expect, test } from "vitest";
import { fakeOllama } from "./fakes/ollama.ts";
import { freePort } from "./fakes/server.ts";
import { labClient, using } from "./support.ts";

test("models are listed and described briefly, and a dead host gets a row of its own", async () => {
  const ollama = await using(fakeOllama());
  const env = {
    OLLAMA_GPU: "127.0.0.1",
    OLLAMA_PORT: `${ollama.port}`,
    OLLAMA_SERVER2: `127.0.0.1:${await freePort()}`,
  };
  const { json, text, failure } = await labClient(env);
  expect((await json("ollama_list_hosts")).hosts).toMatchObject([
    { host: "gpu", version: "0.24.0", models: 1, running: 1 },
    { host: "server2", error: "Connection refused." },
  ]);
  expect((await json("ollama_list_models", { host: "gpu" })).models).toMatchObject([
    { name: "small:latest", sizeMB: 2019.4 },
  ]);
  expect((await json("ollama_get_running_models")).hosts[0].running).toMatchObject([{ vramMB: 1000 }]);
  const info = await text("ollama_get_model_info", { host: "gpu", model_name: "small" });
  expect(JSON.parse(info)).toMatchObject({ contextLength: 131_072, parameters: "3.2B", license: "A licence" });
  expect(info.length).toBeLessThan(400);
  expect(await failure("ollama_get_model_info", { host: "gpu", model_name: "big" })).toContain("model 'big' not found");
});
