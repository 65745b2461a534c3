import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["tests/homelab/real/*.contract.ts"], testTimeout: 180_000, reporters: "verbose" },
});
