import { basename } from "node:path";
import { transform } from "sucrase";
import { messageOf } from "../../base/failure.ts";

/** Every line keeps its number. */
export function withoutTypes(source: string, path: string): string {
  try {
    return transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    throw new SyntaxError(messageOf(error).replace(/\((\d+):\d+\)$/, (_, line) => `(${basename(path)}:${line})`));
  }
}
