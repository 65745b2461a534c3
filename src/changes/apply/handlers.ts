import type { Step } from "../steps.ts";
import { create } from "./create.ts";
import { remove } from "./delete.ts";
import { edit } from "./edit.ts";
import type { Handler } from "./handler.ts";
import { add, change, drop } from "./records.ts";
import { request } from "./request.ts";

const HANDLERS: { [Kind in Step["kind"]]: Handler<Kind> } = {
  create,
  edit,
  delete: remove,
  add,
  change,
  drop,
  request,
};

export function handlerFor(kind: Step["kind"]): Handler<Step["kind"]> {
  return HANDLERS[kind] as Handler<Step["kind"]>;
}
