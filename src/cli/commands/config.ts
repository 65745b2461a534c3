import type { Run } from "../command.ts";

export const run: Run = () => Promise.reject(new Error("config is not written yet"));
