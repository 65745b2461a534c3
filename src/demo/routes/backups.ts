import type { Routes } from "../call.ts";
import { file, found, json, Refusal, type Reply } from "../http.ts";
import { readForm } from "../input.ts";
import { entitiesOf, isPlace } from "../inventory.ts";
import { newRow, update } from "../stamps.ts";
import { announce, type Backup, type Collection, insert } from "../store.ts";

const EMPTY_ZIP = Buffer.from("PK\x05\x06".padEnd(22, "\0"), "latin1");

/** Accepts a job, which ends just after the reply. */
function startJob(collection: Collection, kind: Backup["kind"], outcome: (id: string) => Partial<Backup>): Reply {
  const pending = { ...newRow(), groupId: collection.id, kind, status: "pending", progress: 0, sizeBytes: 0 };
  const job = insert<Backup>(collection.backups, pending);
  setImmediate(() => {
    update(job, outcome(job.id));
    announce(collection, kind);
  });
  return json(202, job);
}

function isUntouched(collection: Collection): boolean {
  const { entities, tags, types, templates, notifiers } = collection;
  const asSeeded = entities.size <= 8 && tags.size <= 6 && types.size <= 2;
  return asSeeded && templates.size + notifiers.size === 0 && entitiesOf(collection).every(isPlace);
}

// The jobs run as Homebox's do, but the archive is empty and none is ever restored.
export const backupRoutes: Routes = {
  "GET /group/exports": ({ collection }) => ({ items: [...collection.backups.values()].reverse() }),

  "GET /group/exports/:id": ({ collection, id }) => found(collection.backups.get(id)),

  "POST /group/exports": ({ collection }) =>
    startJob(collection, "export", (id) => ({
      status: "completed",
      progress: 100,
      artifactPath: `${collection.id}/exports/${id}.zip`,
      sizeBytes: EMPTY_ZIP.length,
    })),

  "GET /group/exports/:id/download"({ collection, id }) {
    if (found(collection.backups.get(id)).status !== "completed") throw new Refusal(409, "export not ready");
    return file("application/zip", EMPTY_ZIP, `attachment; filename="homebox-export-${id}.zip"`);
  },

  "DELETE /group/exports/:id"({ collection, id }) {
    collection.backups.delete(id);
  },

  async "POST /group/import"(call) {
    if (call.collection.owner !== call.user) throw new Refusal(403, "only group owners can import");
    if (!isUntouched(call.collection)) throw new Refusal(409, "an import needs a collection that is still empty");
    const noFile = new Refusal(400, "http: no such file");
    if (!(await readForm(call, noFile)).has("file")) throw noFile;
    return startJob(call.collection, "import", () => ({ status: "failed", error: "the stand-in restores no archive" }));
  },
};
