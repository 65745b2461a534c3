import { z } from "zod";

/** A call of another tool. The catalogue checks `arguments` against that tool's own schema. */
export const toolCall = z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).optional() });
