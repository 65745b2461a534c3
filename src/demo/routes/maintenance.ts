import type { Call, Routes } from "../call.ts";
import { type MaintenanceForm, maintenanceForm } from "../forms.ts";
import { created, found, Refusal } from "../http.ts";
import { checkForm, checkStored, readJson, readQuery } from "../input.ts";
import { today } from "../stamps.ts";
import { insert, type Maintenance, sortedBy } from "../store.ts";

const BYTES = { description: 2500 };

function readEntry(call: Call, required: "name"[]): MaintenanceForm {
  const form = readJson(call, maintenanceForm);
  checkForm("MaintenanceEntryCreate", form, required);
  if (!form.completedDate && !form.scheduledDate) throw new Refusal();
  return form;
}

function entryRow({ entity, ...entry }: Maintenance): object {
  return { ...entry, itemName: entity.details.name, itemID: entity.id };
}

const scheduled = (entry: Maintenance) => entry.scheduledDate;
const completed = (entry: Maintenance) => entry.completedDate;

export const maintenanceRoutes: Routes = {
  "GET /maintenance"(call) {
    const status = readQuery(call, "status");
    if (!["scheduled", "completed", "both"].includes(status)) throw new Refusal();
    return sortedBy(call.collection.maintenance.values(), scheduled)
      .filter((entry) => status === "both" || status === (entry.completedDate ? "completed" : "scheduled"))
      .map(entryRow);
  },

  // Here, unlike above, work completed on a day still to come counts as scheduled.
  "GET /entities/:id/maintenance"(call) {
    const status = readQuery(call, "status");
    const entries = [...call.collection.maintenance.values()].filter(({ entity }) => entity.id === call.id);
    const done = entries.filter(({ completedDate }) => completedDate && completedDate <= today());
    const open = entries.filter((entry) => !done.includes(entry));
    if (status === "scheduled") return sortedBy(open, scheduled).map(entryRow);
    if (status === "completed") return sortedBy(done, completed, -1).map(entryRow);
    return sortedBy(sortedBy(entries, completed, -1), scheduled, -1).map(entryRow);
  },

  "POST /entities/:id/maintenance"(call) {
    const entry = { id: crypto.randomUUID(), ...readEntry(call, ["name"]) };
    const entity = found(call.collection.entities.get(call.id));
    checkStored(entry, BYTES);
    insert(call.collection.maintenance, { ...entry, entity });
    return created(entry);
  },

  "PUT /maintenance/:id"(call) {
    const entry = { id: call.id, ...readEntry(call, []) };
    const held = found(call.collection.maintenance.get(call.id));
    checkStored(entry, BYTES);
    Object.assign(held, entry);
    return entry;
  },

  "DELETE /maintenance/:id"({ collection, id }) {
    collection.maintenance.delete(found(collection.maintenance.get(id)).id);
  },
};
