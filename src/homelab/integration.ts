import { Failure, messageOf } from "../base/failure.ts";
import type { IntegrationId } from "./configured.ts";
import type { Lab } from "./lab.ts";

/** What every call into the home lab is given. */
export interface LabContext {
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
  /** How its service tells it from others that have the same serial and no MAC. */
  localId?: string;
  /** A visitor's phone or a virtual machine, for all that its service knows. It is matched, but never added. */
  isUnlikelyOwned?: boolean;
}

export type Health = "UP" | "DEGRADED" | "DOWN" | "UNKNOWN";

export interface Check {
  service: string;
  name: string;
  health: Health;
  detail: string;
  /** What to look for in the inventory. */
  device: Device;
}

/** What an integration's module gives to the tools that span the whole lab. */
export interface IntegrationModule {
  checks(context: LabContext): Promise<Check[]>;
  /** One list for each host. A host that fails gives its error. */
  devices?(context: LabContext): Promise<(Device[] | Error)[]>;
}

/** A kind of service that the home lab can read, such as Docker or Pi-hole. */
export interface Integration {
  /** Also the group of its tools. */
  id: IntegrationId;
  /** Hosts of this other kind switch it on too. */
  alsoEnabledBy?: IntegrationId;
  /** Its name in a reply. */
  title: string;
  load(): Promise<IntegrationModule>;
}

/** Asks every integration at once. One that cannot even name its hosts gives `onFailure`, and spoils nothing else. */
export async function askIntegrations<T>(
  integrations: Integration[],
  ask: (integration: IntegrationModule, title: string) => Promise<T[]>,
  onFailure: (title: string, message: string) => T,
): Promise<T[]> {
  const answers = integrations.map(async ({ title, load }) =>
    ask(await load(), title).catch((error) => {
      if (error instanceof Failure) return [onFailure(title, messageOf(error))];
      throw error;
    }),
  );
  return (await Promise.all(answers)).flat();
}
