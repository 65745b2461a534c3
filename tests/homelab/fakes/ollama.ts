import { fail, serve } from "./server.ts";

const details = { family: "llama", parameter_size: "3.2B", quantization_level: "Q4_K_M" };

export function fakeOllama() {
  return serve(({ path, body }, response) => {
    if (path === "/api/version") return { version: "0.24.0" };
    if (path === "/api/tags") return { models: [{ name: "small:latest", size: 2_019_393_189, details }] };
    if (path === "/api/ps")
      return { models: [{ name: "small:latest", size: 3e9, size_vram: 1e9, expires_at: "2026-01-01T00:05:00Z" }] };
    if (body.model !== "small") return fail(response, 404, { error: `model '${body.model}' not found` });
    return {
      details,
      capabilities: ["completion"],
      license: `A licence\n${"Terms. ".repeat(9000)}`,
      model_info: { "general.architecture": "llama", "llama.context_length": 131_072 },
      tensors: Array.from({ length: 3000 }, (_, at) => ({ name: `blk.${at}` })),
    };
  });
}
