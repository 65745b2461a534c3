import type { Routes } from "../call.ts";
import { checkForm, NIL, readQuery } from "../input.ts";

/** Invented products. Barcodes that begin with 2 are kept for use inside a shop, so no real product has them. */
export const PRODUCTS = [
  {
    barcode: "2000000000015",
    name: "Cordless drill 18 V",
    description: "Two speeds, with battery and charger",
    manufacturer: "Example Tools",
    modelNumber: "CD-18",
  },
  {
    barcode: "2000000000022",
    name: "AA batteries, pack of 12",
    description: "Alkaline",
    manufacturer: "Example Power",
    modelNumber: "AA-12",
  },
];

export const productRoutes: Routes = {
  "GET /products/search-from-barcode"(call) {
    const ean = readQuery(call, "productEAN");
    checkForm("query", { EAN: ean }, ["EAN"], { EAN: 80 });
    const product = PRODUCTS.find(({ barcode }) => barcode === ean);
    if (!product) return undefined;
    const { name, description, ...codes } = product;
    const item = { parentId: NIL, name, quantity: 0, description, entityTypeId: NIL, tagIds: null };
    return [{ search_engine_name: "stand-in", ...codes, notes: "", imageURL: "", imageBase64: "", item }];
  },
};
