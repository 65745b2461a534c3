import type { Run } from "../command.ts";

export const run: Run = () => Promise.reject(new Error("doctor is not written yet"));
