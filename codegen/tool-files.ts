import { readdirSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../src/base/groups.ts";
import { ROOT } from "./project.ts";
import { render } from "./templates.ts";

/** Other files in overrides/ have no underscore in their names, and every tool has. */
const TOOL_FILE = /^([\w-]+)[\\/]([a-z0-9]+(?:_[a-z0-9]+)+)\.ts$/;

export interface ToolFile {
  area: string;
  name: string;
}

/** Every `overrides/<area>/<tool_name>.ts`, in the order of their paths. */
export function findToolFiles(): ToolFile[] {
  const paths = readdirSync(join(ROOT, "overrides"), { recursive: true, encoding: "utf8" });
  return paths.sort().flatMap((path) => {
    const [, area, name] = TOOL_FILE.exec(path) ?? [];
    return area && name ? [{ area, name }] : [];
  });
}

/** The text of generated/handlers.ts. It needs only the files' names, so it can be written before they compile. */
export function handlerTable(): string {
  const areas = [...groupBy(findToolFiles(), (file) => file.area)].map(([name, files]) => ({ name, files }));
  return render("handlers.ts", { areas });
}
