import { z } from "zod";

export const hostName = z.string().describe("A configured host's name. May be left out if there is only one");

export const containerName = z.string().max(255).describe("Its name or id");

export const piholeName = z.string().describe("One Pi-hole's name. Default: all");

export const unifiIdentifier = z.string().describe("Its name, MAC or IP address");

export const haDomain = z.string().describe("Such as light or sensor");

export const pingOptions = {
  count: z.int().min(1).max(20).optional().describe("Echoes to send"),
  timeout: z.int().min(1).max(30).optional().describe("Seconds to wait for a reply"),
};
