/** The units that convert into one another. Those that differ by country, such as gallons and tons, are left out. */

export interface Unit {
  dimension: string;
  /** In the dimension's smallest metric unit. */
  size: number;
}

/** Each size, under the spellings that `unitKey` gives. */
const SIZES: Record<string, Record<string, number>> = {
  length: {
    "mm millimetre millimeter": 1,
    "cm centimetre centimeter": 10,
    "m metre meter": 1000,
    "km kilometre kilometer": 1e6,
    'in inch inche "': 25.4,
    "ft foot feet '": 304.8,
    "yd yard": 914.4,
  },
  mass: {
    mg: 1,
    "g gram gramme": 1000,
    "kg kilo kilogram": 1e6,
    "oz ounce": 28_349.523125,
    "lb pound": 453_592.37,
  },
  volume: { "ml millilitre milliliter": 1, cl: 10, dl: 100, "l ltr litre liter": 1000 },
  power: { "w watt": 1, "kw kilowatt": 1000 },
  energy: { wh: 1, kwh: 1000 },
  charge: { mah: 1, ah: 1000 },
  storage: { mb: 1, gb: 1000, tb: 1e6 },
};

const UNITS = new Map<string, Unit>(
  Object.entries(SIZES).flatMap(([dimension, sizes]) =>
    Object.entries(sizes).flatMap(([spellings, size]) =>
      spellings.split(" ").map((spelling) => [spelling, { dimension, size }] as const),
    ),
  ),
);

/** A unit that is not in the table converts only into itself. */
export function unitOf(written: string): Unit {
  const key = unitKey(written);
  return UNITS.get(key) ?? { dimension: `only ${key}`, size: 1 };
}

/** "Litres" and "litre" are one unit, but "ms" and "m" are two. */
function unitKey(unit: string): string {
  return unit.toLowerCase().replace(/(?<=..)s?\.?$/, "");
}
