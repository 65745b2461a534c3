declare module "swagger2openapi" {
  export function convertObj(
    swagger: object,
    options: { patch: boolean; refSiblings: "allOf" },
  ): Promise<{ openapi: object }>;
}
