import { z } from "zod";

export const seen = z.array(z.object({ id: z.string(), quantity: z.number().min(0).optional() }));

/** Things by any reference, each with its count if it was counted. */
export type Seen = z.output<typeof seen>;
