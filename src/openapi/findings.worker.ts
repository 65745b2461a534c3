import { serveJob } from "../base/isolate.ts";
import { findingsIn } from "./findings.ts";

await serveJob(findingsIn);
