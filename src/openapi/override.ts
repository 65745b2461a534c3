/** What overrides/operations.ts may say of an operation. */

import type { Argument, RawTool } from "../../generated/operations.ts";
import type { Schema } from "../mcp/schema.ts";
import type { Risk } from "../mcp/tool.ts";

export interface ArgumentOverride
  extends Pick<Argument, "reference" | "default" | "pattern" | "secret">,
    Pick<Schema, "description" | "enum" | "keepNull"> {
  name?: string;
  required?: boolean;
  /** The tool does not take it. */
  hidden?: boolean;
  /** It gets the value of this other argument. */
  sameAs?: string;
}

export interface Override extends Partial<Omit<RawTool, "input" | "arguments" | "hide">> {
  risk: Risk;
  /** Why the operation has a client method and no tool. */
  noTool?: string;
  /** By the camel-cased name that Homebox gives each. */
  args?: Record<string, ArgumentOverride>;
}
