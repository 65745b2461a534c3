export { GATEWAY_GROUP } from "./tool.ts";
