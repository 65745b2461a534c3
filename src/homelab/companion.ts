import type { Lab } from "./lab.ts";

/** One tool call's reach into the home lab. */
export interface Visit {
  lab: Lab;
  signal: AbortSignal;
}

/** What a service knows of a piece of hardware. */
export interface Device {
  name: string;
  serial?: string;
  macs: string[];
  maker?: string;
  /** The model's name first, then its part numbers. */
  models?: string[];
  /** The maker of its network chip, which need not be the device's. */
  chipMaker?: string;
  /** The room's name first, then its other names. */
  room?: string[];
  floor?: string;
  homeAssistantIds?: string[];
}

export type Health = "UP" | "DEGRADED" | "DOWN";

export interface Check {
  service: string;
  name: string;
  health: Health;
  detail: string;
  /** What to look for in the inventory. */
  device: Device;
}

/** What a companion's module gives to the tools that span the whole lab. */
export interface Companion {
  checks(visit: Visit): Promise<Check[]>;
  /** One list for each host. A host that fails gives its error. */
  devices?(visit: Visit): Promise<(Device[] | Error)[]>;
}
