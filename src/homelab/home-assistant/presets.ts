import { Failure } from "../../base/failure.ts";
import { isRecord, textOf } from "../../base/json.ts";
import { quote } from "../../base/text.ts";
import { readSettingJson } from "../files.ts";

const SETTING = "HA_SCENES_FILE";

export interface Preset {
  name: string;
  entity_id: string;
  description?: string;
}

/** A list or a map by name, bare or under `scenes`. A preset is an entity's id, or an object that holds one. */
export async function readPresets(path: string): Promise<Preset[]> {
  const file = await readSettingJson(path, SETTING);
  const all = isRecord(file) && typeof file.scenes === "object" ? file.scenes : file;
  if (typeof all !== "object" || all === null) throw new Failure(`${SETTING} must map names to scenes or scripts.`);
  return Object.entries(all).map(([key, entry]: [string, unknown]) => {
    const fields = isRecord(entry) ? entry : { entity_id: entry };
    const id = textOf(fields.entity_id ?? fields.entity ?? fields.scene ?? fields.script)?.toLowerCase() ?? "";
    const name = Array.isArray(all) ? (textOf(fields.name) ?? id) : key;
    if (!/^(scene|script)\.\w+$/.test(id)) {
      throw new Failure(`${SETTING}: ${quote(name)} needs an entity_id such as scene.evening or script.good_night.`);
    }
    return { name, entity_id: id, description: textOf(fields.description) };
  });
}
