import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { freePort } from "../fakes/server.ts";
import { folderWith, labClient } from "../support.ts";
import { installed, PATIENCE, start } from "./programs.ts";

/** A GGUF file with no weights: enough for Ollama to list and describe. */
function emptyModel() {
  const u32 = (value: number) => Buffer.from(new Uint32Array([value]).buffer);
  const u64 = (value: number) => Buffer.concat([u32(value), u32(0)]);
  const string = (text: string) => Buffer.concat([u64(text.length), Buffer.from(text)]);
  const head = [Buffer.from("GGUF"), u32(3), u64(0), u64(2)];
  const facts = [
    string("general.architecture"),
    u32(8),
    string("llama"),
    string("llama.context_length"),
    u32(4),
    u32(2048),
  ];
  return Buffer.concat([...head, ...facts], 128);
}

test.runIf(installed("ollama"))("Ollama (needs ollama)", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  start(installed("ollama"), ["serve"], { HOME: await folderWith(), OLLAMA_HOST: address, OLLAMA_NO_CLOUD: "1" });
  const { json, failure } = await labClient({ OLLAMA_SERVER1: address });
  await expect
    .poll(async () => (await json("ollama_list_hosts")).hosts, PATIENCE)
    .toMatchObject([{ models: 0, running: 0 }]);

  const digest = `sha256:${createHash("sha256").update(emptyModel()).digest("hex")}`;
  await fetch(`http://${address}/api/blobs/${digest}`, { method: "POST", body: emptyModel() });
  const body = JSON.stringify({ model: "empty", files: { "empty.gguf": digest }, stream: false });
  expect(await (await fetch(`http://${address}/api/create`, { method: "POST", body })).json()).toEqual({
    status: "success",
  });

  expect((await json("ollama_list_models")).models).toMatchObject([{ name: "empty:latest", family: "llama" }]);
  expect(await json("ollama_get_model_info", { model_name: "empty" })).toMatchObject({ contextLength: 2048 });
  expect((await json("ollama_get_running_models")).hosts[0].running).toEqual([]);
  expect(await failure("ollama_get_model_info", { model_name: "absent" })).toContain("not found");
});
