#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep compiled code between runs, but only for what is loaded after this call.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();

// Left alone, V8 lets garbage pile up to several times the mirror's size. Flags set at once would void Node's own compiled code.
const SMALL_HEAP = "--semi-space-growth-factor=1 --heap-growing-percent=20";
setTimeout(() => process.getBuiltinModule("v8").setFlagsFromString(SMALL_HEAP), 150).unref();

const { main } = await import("./cli/main.ts");
await main(process.argv.slice(2));
