import type { entityUpdateFields } from "../../generated/fields.ts";
import { squash } from "../base/text.ts";
import { CONVENTION_FIELDS } from "../inventory/conventions.ts";
import { KEYS } from "../inventory/fields.ts";
import { type CellKind, cellKindOf, LINK_COLUMNS, RECORD_COLUMNS } from "../spreadsheet/format.ts";

export type RecordKey = keyof typeof entityUpdateFields;
type Derived = "totalPrice" | "category" | "warranty" | "warrantyMonths" | "warrantyYears" | "currency" | "orderStatus";
/** What a column is read as. */
export type Target = RecordKey | keyof typeof LINK_COLUMNS | Derived | `field.${string}`;

export const FIELD_TARGET = "field.";

/** Custom fields that keep another program's id for a thing, so that its row finds it again. */
export const ID_FIELDS = { ref: "Import ref", sortly: "Sortly ID", assetTag: "Asset tag" } as const;
/** Two orders of one product are two things. */
export const ORDER_FIELD = "Order number";

const CONVENTIONS = KEYS.filter(({ customField }) => customField);

const KINDS: Record<string, CellKind> = {
  ...Object.fromEntries(RECORD_COLUMNS.map(({ key, kind }) => [key, kind])),
  totalPrice: "money",
  warranty: "day",
  warrantyMonths: "number",
  warrantyYears: "number",
  ...Object.fromEntries(CONVENTIONS.map(({ customField, type }) => [FIELD_TARGET + customField, cellKindOf(type)])),
  "field.Expiry date": "day",
};

export function kindOf(target: Target): CellKind {
  return KINDS[target] ?? "text";
}

/** Where two columns fit one target, the earlier heading here wins. Places go from the outside in, and are all used. */
const HEADINGS: Partial<Record<Target, string>> = {
  name:
    "item name, entry name, product name, asset name, name, item, product, title, thing, object, article, asset, items, " +
    "tool, equipment, component, game, part, parts, device, gear, titel, titre, titulo, titolo, " +
    "bezeichnung, artikel, gegenstand, produkt, nom, designation, objet, produit, nombre, articulo, producto, nome, " +
    "articolo, oggetto, naam, namn, navn, nazwa, название, наименование, 名称, 品名, 名前",
  description:
    "description, item description, product description, desc, details, beschreibung, descripcion, descrizione, " +
    "descricao, omschrijving, beschrijving, описание",
  quantity:
    "quantity, qty, quant, quantity on hand, qty on hand, quantity in stock, count, number of items, no of items, in stock, stock, on hand, how many, units, pcs, anzahl, menge, " +
    "stuckzahl, quantite, qte, cantidad, quantita, quantidade, aantal, antal, ilosc, количество, 数量",
  manufacturer:
    "manufacturer, maker, brand, make, mfr, mfg, hersteller, marke, fabricant, marque, marca, fabricante, merk",
  modelNumber:
    "model number, model no, model, model name, make model, part number, modellnummer, modell, modele, modelo, modello, 型号",
  serialNumber:
    "serial number, item serial number, serial no, serial, sn, seriennummer, numero de serie, n de serie, serienummer",
  purchasePrice:
    "purchase price, purchased price, purchase price per unit, unit price, price per unit, price each, unit cost, " +
    "cost each, cost per unit, purchase cost, price paid, price, cost, original cost, original price, amount paid, paid, " +
    "kaufpreis, einzelpreis, preis, prix d'achat, prix unitaire, prix, precio de compra, precio, prezzo, preco, " +
    "aankoopprijs, prijs, pris, cena, цена, 价格, 価格, value, wert, valeur, valor, waarde",
  totalPrice: "total price, total cost, item subtotal, item total, line total, total, total value, gesamtpreis, 金额",
  purchaseFrom:
    "purchase from, purchased from, bought from, bought at, purchased at, where purchased, where bought, " +
    "place of purchase, place purchased, purchase location, vendor, supplier, seller, retailer, store, shop, merchant, " +
    "gekauft bei, handler, vendeur, magasin, tienda, vendedor, negozio, winkel",
  purchaseDate:
    "purchase date, purchase time, purchased time, purchased date, date purchased, date of purchase, purchased on, " +
    "purchased, date bought, bought on, bought, order date, date acquired, acquisition date, acquired, kaufdatum, " +
    "gekauft am, date d'achat, fecha de compra, data di acquisto, data de compra, aankoopdatum, дата покупки, date, " +
    "datum, fecha, 日期",
  insured: "insured, is insured, versichert, assure, asegurado, verzekerd",
  lifetimeWarranty: "lifetime warranty",
  warrantyExpires:
    "warranty expires, warranty expiry, warranty expiry date, warranty expiration, warranty expiration date, " +
    "warranty end, warranty ends, warranty end date, warranty until, warranty date, garantie bis, fin de garantie",
  warranty: "warranty, guarantee, garantie, garantia, garanzia",
  warrantyMonths: "warranty months, warranty in months",
  warrantyYears: "warranty years, warranty in years",
  warrantyDetails: "warranty details, warranty notes, warranty info",
  notes:
    "notes, asset notes, item notes, note, comments, comment, remarks, memo, notizen, bemerkungen, bemerkung, remarques, " +
    "commentaire, notas, notities, opmerkingen",
  archived: "archived",
  soldTo: "sold to",
  soldPrice: "sold price, sale price, sold for",
  soldDate: "sold date, sold time, date sold, sale date, sold on",
  soldNotes: "sold notes",
  assetId: "asset id",
  location:
    "site, building, house, floor, primary folder, main folder, folder, subfolder, subfolder level, room, room area, " +
    "area, raum, zimmer, habitacion, stanza, kamer, комната, location, item location, storage location, room location, " +
    "place, where, stored in, parent, standort, lagerort, ort, emplacement, lieu, ubicacion, lugar, posizione, locatie, " +
    "plats, место, 位置, 場所, sublocation, cabinet, shelf, regal, drawer, container, box, bin",
  tags: "tags, labels, tag, keywords, categories, etiquettes, etiquetas, schlagworte",
  category: "category, subcategory, type, item type, kategorie, categorie, categoria, kategori, категория, 类型, 类别",
  isPlace: "entry type, is location, is place",
  ref: "import ref",
  parentRef: "parent import ref",
  url: "uuid, homebox url, homebox id",
  currency: "currency, wahrung, devise, moneda",
  orderStatus: "order status",
  [`field.${CONVENTION_FIELDS.minStock}`]: "min stock, minimum stock, min level, min quantity, min qty, reorder level",
  [`field.${CONVENTION_FIELDS.lentTo}`]: "lent to, loaned to, borrowed by",
  [`field.${ID_FIELDS.sortly}`]: "sortly id, sid",
  [`field.${ID_FIELDS.assetTag}`]: "asset tag",
  [`field.${ORDER_FIELD}`]: "order number, order id, order no",
  "field.Expiry date": "expiry date, expiration date, best before",
};

export interface Meaning {
  target: Target;
  /** The lowest wins, or for a place comes first. */
  rank: number;
}

/** Every stored key is known by its own name, unless `HEADINGS` gives that word another rank or meaning. */
const KEY_HEADINGS = [
  ...RECORD_COLUMNS.map(({ key }) => [key, key]),
  ...CONVENTIONS.map(({ customField }) => [customField, FIELD_TARGET + customField]),
];

const MEANINGS = new Map<string, Meaning>([
  ...KEY_HEADINGS.map(([heading = "", target]): [string, Meaning] => [
    squash(heading),
    { target: target as Target, rank: 0 },
  ]),
  ...Object.entries(HEADINGS).flatMap(([target, headings = ""]) =>
    headings
      .split(", ")
      .map((heading, rank): [string, Meaning] => [squash(heading), { target: target as Target, rank }]),
  ),
  ...[...RECORD_COLUMNS.map(({ key, header }) => [key, header]), ...Object.entries(LINK_COLUMNS)].map(
    ([target, header = ""]): [string, Meaning] => [squash(header), { target: target as Target, rank: -1 }],
  ),
]);

/** Words that only say that a column is about the things: "Quantity of item", "Cost per item", "Device type". */
const OF_THE_THING =
  /^(?:item|product|device|equipment|gear|tool|part|asset)[\s_]+|[\s_](?:of|per)[\s_]+(?:item|product|piece)s?$/i;

export function meaningOf(heading: string): Meaning | undefined {
  const words = heading.replace(/[#№]/g, "number");
  const plain = words.replace(/^HB\./i, "");
  // A unit is no part of the meaning: "Price (USD)", "Preis in EUR".
  const bare = plain.replace(/[([].*[)\]]|[\s_](in\s)?(USD|EUR|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN|JPY|INR)$/gi, "");
  const [, numbered = "", level] = /^(.*(?:level|folder|location))\W*(\d)$/i.exec(bare) ?? [];
  const meaning = [words, plain, bare, numbered].map((text) => MEANINGS.get(squash(text))).find(Boolean);
  // "Item/description" is what its first word says, but "Cost/month" is not.
  const first = MEANINGS.get(squash(bare.replace(/\/.*/s, "")));
  if (!meaning && first && kindOf(first.target) === "text") return { ...first, rank: first.rank + 0.5 };
  const core = MEANINGS.get(squash(bare.replace(OF_THE_THING, "")));
  if (!meaning && core && core.rank >= 0) return { ...core, rank: core.rank + 0.5 };
  // "POS item name", "inv_name". Of several, the shortest wins.
  if (!meaning && /(item|product|part|inv|inventory)[\s_]name$/i.test(bare))
    return { target: "name", rank: 100 + bare.length };
  return meaning && level ? { ...meaning, rank: meaning.rank + Number(level) / 10 } : meaning;
}

/** What a mapping may name, besides a custom field. Any known heading will do too. */
export const TARGET_NAMES: Target[] = [
  ...RECORD_COLUMNS.map(({ key }) => key),
  "location",
  "tags",
  "type",
  "isPlace",
  "totalPrice",
  "warrantyMonths",
  "warrantyYears",
];
