import type { HomeboxResource } from "./context.ts";

export const resources: HomeboxResource[] = [];
