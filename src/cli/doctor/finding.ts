import { explain } from "../../mcp/errors.ts";

/** `warn` works, but less well than it could. `skip` was not checked. */
export type Level = "ok" | "warn" | "FAIL" | "skip";

export interface Finding {
  subject: string;
  level: Level;
  /** What was found and, unless it is fine, how to fix it. */
  text: string;
}

export type Verdict = Omit<Finding, "subject">;

export const ok = (text: string): Verdict => ({ level: "ok", text });
export const warn = (text: string): Verdict => ({ level: "warn", text });
export const fail = (text: string): Verdict => ({ level: "FAIL", text });
export const skip = (text: string): Verdict => ({ level: "skip", text });

/** A thrown `Failure` already says what to try, so its message becomes the finding. */
export async function check(subject: string, look: () => Verdict | Promise<Verdict>): Promise<Finding> {
  try {
    return { subject, ...(await look()) };
  } catch (error) {
    return { subject, ...fail(explain(error)) };
  }
}
