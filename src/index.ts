#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep compiled code between runs, but only for what is loaded after this call.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();

const { main } = await import("./cli/main.ts");
await main(process.argv.slice(2));
