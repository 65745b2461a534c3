import { Failure } from "../../base/failure.ts";
import { isRecord, textOf } from "../../base/json.ts";
import { dropSecrets } from "../../base/secrets.ts";
import { ask, askEach, type CheckResult, type Connection, checkEach, devicesOfEach } from "../connection.ts";
import { hostSetting, hostsOf } from "../hosts.ts";
import type { Check, Device, Health, LabContext } from "../integration.ts";
import { KINDS } from "../kinds.ts";
import { pickHost } from "../pick.ts";
import { rounded } from "../units.ts";
import { NutError, withNut, word } from "./protocol.ts";

const FLAGS: Record<string, [meaning: string, health?: Health]> = {
  OL: ["on mains"],
  OB: ["on battery", "DEGRADED"],
  LB: ["low battery", "DEGRADED"],
  HB: ["high battery"],
  RB: ["replace battery", "DEGRADED"],
  CHRG: ["charging"],
  DISCHRG: ["discharging"],
  BYPASS: ["bypassed", "DEGRADED"],
  CAL: ["calibrating"],
  OFF: ["off", "DOWN"],
  OVER: ["overloaded", "DEGRADED"],
  TRIM: ["trimming voltage"],
  BOOST: ["boosting voltage"],
  FSD: ["shutting down", "DOWN"],
  ALARM: ["alarm", "DEGRADED"],
};

interface Ups {
  name: string;
  description?: string;
  variables: Record<string, string>;
  error?: string;
}

/** Those the owner named for this host, if any. */
function chosenNames({ lab, host }: Connection): string[] {
  const listed = [host.variables.ups_devices ?? hostSetting(lab.env, host, "UPS")?.split(",")].flat();
  return listed.flatMap((entry) => textOf(isRecord(entry) ? entry.name : entry) ?? []);
}

function readAll(connection: Connection, chosen = chosenNames(connection)): Promise<Ups[]> {
  return withNut(connection, async (list) => {
    const known = new Map((await list("UPS")).map(([name = "", description]) => [name, description]));
    const all: Ups[] = [];
    for (const name of chosen.length > 0 ? chosen : known.keys()) {
      const description = known.get(name)?.replace(/^(Description u|U)navailable$/, "") || undefined;
      try {
        all.push({ name, description, variables: Object.fromEntries(await list("VAR", name)) });
      } catch (error) {
        if (!(error instanceof NutError)) throw error;
        const others = error.reason === "UNKNOWN-UPS" ? ` It has: ${[...known.keys()].join(", ")}.` : "";
        all.push({ name, description, variables: {}, error: error.message + others });
      }
    }
    return all;
  });
}

function numberOf({ variables }: Ups, name: string): number | undefined {
  const value = Number.parseFloat(variables[name] ?? "");
  return Number.isFinite(value) ? value : undefined;
}

function flagsOf({ variables }: Ups): (typeof FLAGS)[string][] {
  return (variables["ups.status"]?.match(/\S+/g) ?? []).map((flag) => FLAGS[flag] ?? [flag]);
}

function runtimeMinutes(ups: Ups): number | undefined {
  const seconds = numberOf(ups, "battery.runtime");
  return seconds === undefined ? undefined : rounded(seconds / 60);
}

function statusOf(ups: Ups): object {
  return {
    status: ups.variables["ups.status"],
    meaning: flagsOf(ups)
      .map(([meaning]) => meaning)
      .join(", "),
    alarm: ups.variables["ups.alarm"],
    chargePercent: numberOf(ups, "battery.charge"),
    runtimeMinutes: runtimeMinutes(ups),
    loadPercent: numberOf(ups, "ups.load"),
    inputVolts: numberOf(ups, "input.voltage"),
  };
}

function row(ups: Ups, show: (ups: Ups) => object): object {
  return { name: ups.name, description: ups.description, ...(ups.error ? { error: ups.error } : show(ups)) };
}

async function everyUps(context: LabContext, show: (ups: Ups) => object): Promise<object> {
  const hosts = await askEach(context, await hostsOf(context.lab, KINDS.ups), async (connection) => ({
    ups: (await readAll(connection)).map((ups) => row(ups, show)),
  }));
  return { hosts };
}

export function listHosts(context: LabContext): Promise<object> {
  return everyUps(context, (ups) => ({ model: hardwareOf(ups).models?.[0] }));
}

export function status(context: LabContext): Promise<object> {
  return everyUps(context, statusOf);
}

export function batteryInfo(context: LabContext): Promise<object> {
  return everyUps(context, (ups) => ({
    status: ups.variables["ups.status"],
    runtimeMinutes: runtimeMinutes(ups),
    ...Object.fromEntries(Object.entries(ups.variables).filter(([name]) => name.startsWith("battery."))),
  }));
}

export async function details(context: LabContext, hostName?: string, upsName?: string): Promise<object> {
  if (upsName) word(upsName);
  const host = pickHost(await hostsOf(context.lab, KINDS.ups), hostName, KINDS.ups);
  return ask(context, host, async (connection) => {
    const all = await readAll(connection, upsName ? [upsName] : undefined);
    if (all.length === 1 && all[0]?.error) throw new Failure(all[0].error);
    // A network driver's parameters include its SNMP passwords.
    return {
      host: host.name,
      ups: all.map((ups) => row(ups, () => ({ ...statusOf(ups), variables: dropSecrets(ups.variables) }))),
    };
  });
}

function hardwareOf({ name, description, variables }: Ups): Device {
  const fact = (key: string): string | undefined =>
    textOf(variables[`device.${key}`]) ?? textOf(variables[`ups.${key}`]);
  const mac = fact("macaddr");
  const location = fact("location");
  const model = fact("model");
  return {
    name: description ?? model ?? name,
    serial: fact("serial"),
    macs: mac ? [mac] : [],
    maker: fact("mfr"),
    models: [model, fact("part")].flatMap((text) => text ?? []),
    room: location ? [location] : undefined,
  };
}

function checkOf(ups: Ups, host: string): CheckResult {
  const device = hardwareOf(ups);
  const where = `${ups.name}@${host}`;
  if (ups.error) return { health: "DOWN", detail: `${where}: ${ups.error}`, device };
  const flags = flagsOf(ups);
  const charge = numberOf(ups, "battery.charge");
  const minutes = runtimeMinutes(ups);
  const parts = [
    flags.length > 0 ? flags.map(([meaning]) => meaning) : "no status",
    charge === undefined ? [] : `${charge}% charged`,
    minutes === undefined ? [] : `${minutes} min left`,
  ];
  const worst = (["DOWN", "DEGRADED"] as const).find((health) => flags.some((flag) => flag[1] === health));
  const isOnMains = flags.some((flag) => flag === FLAGS.OL);
  const health = worst ?? (isOnMains ? "UP" : "UNKNOWN");
  return { health, detail: `${where}: ${parts.flat().join(", ")}`, device };
}

export async function checks(context: LabContext): Promise<Check[]> {
  return checkEach(context, await hostsOf(context.lab, KINDS.ups), async (connection) => {
    const all = await readAll(connection);
    if (all.length === 0) throw new Failure("It serves no UPS.");
    return all.map((ups) => checkOf(ups, connection.host.name));
  });
}

/** A repeater, whose port is another server's `ups@host`, is no UPS of its own. */
function localIdOf({ name, variables }: Ups, host: string): string | undefined {
  return variables["driver.parameter.port"]?.includes("@") ? undefined : `${name}@${host}`;
}

export async function devices(context: LabContext): Promise<(Device[] | Error)[]> {
  const unread: Error[] = [];
  const lists = await devicesOfEach(context, await hostsOf(context.lab, KINDS.ups), async (connection) => {
    const all = await readAll(connection);
    for (const { name, error } of all)
      if (error) unread.push(new Failure(`NUT ${name}@${connection.host.name}: ${error}`));
    const read = all.filter(({ error }) => !error);
    return read.map((ups) => ({ ...hardwareOf(ups), localId: localIdOf(ups, connection.host.name) }));
  });
  return [...lists, ...unread];
}
