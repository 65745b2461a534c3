import { readFileSync } from "node:fs";
import Handlebars from "handlebars";

const handlebars = Handlebars.create();
handlebars.registerHelper("json", (value: unknown) => JSON.stringify(value));

/** Fills `templates/<name>.hbs`. */
export function render(name: string, data: object): string {
  const source = readFileSync(new URL(`templates/${name}.hbs`, import.meta.url), "utf8");
  return handlebars.compile(source, { noEscape: true })(data);
}
