import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };

export const { name, version } = manifest;

/** The folder with package.json. The build puts every file directly in `dist/`. */
export const packageFolder = fileURLToPath(new URL(import.meta.url.endsWith(".ts") ? "../.." : "..", import.meta.url));
