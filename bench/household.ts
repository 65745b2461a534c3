import type { Household } from "../src/demo/household.ts";

const list = (words: string): string[] => words.split(",");
const ROOMS = list("Barn,Cellar,Conservatory,Hallway,Larder,Library,Nursery,Porch,Sauna,Studio,Boathouse,Scullery");
const SPOTS = list("Alcove,Chest,Cupboard,Dresser,Hamper,Locker,Rack,Trolley,Trunk,Wardrobe");
const KINDS = list(
  "abacus,accordion,anvil,awning,banjo,barometer,bellows,binoculars,cauldron,chisel,colander,compass,crampons,decanter," +
    "easel,flask,funnel,goggles,harmonica,hatchet,hourglass,kayak,kiln,ladle,lantern,lathe,loom,mallet,metronome,microscope," +
    "mortar,oar,oscilloscope,paddle,pannier,planer,pulley,quilt,rasp,saddle,scythe,sextant,sieve,sledge,snorkel,spanner," +
    "spindle,stapler,tarpaulin,teapot,thimble,toboggan,tripod,trowel,tuba,ukulele,vice,whisk,winch,xylophone",
);
const TRAITS = list(
  "antique,brass,folding,heavy,large,maple,painted,pocket,slate,spare,steel,striped,travel,walnut,woven",
);
const MAKERS = list(
  "Aldervik,Brandtner,Corvina,Dunmore,Eskildsen,Fjällby,Grünwald,Hoshino,Ivanek,Jolivet,Kestrel,Lumière",
);
const VENDORS = list("Harbour Supply,Mill Lane Market,Northgate Tools,Old Town Antiques,Valley Co-op");
const TAGS = list("Crafts,Heirloom,Instruments,Marine,Seasonal,Workshop");

/** The same numbers on every run. */
export function seeded(seed: number): <Choice>(choices: readonly Choice[]) => Choice {
  let state = seed;
  return (choices) => {
    state = (state * 48_271) % 2_147_483_647;
    return choices[state % choices.length] as (typeof choices)[number];
  };
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at + 1);

/** An invented household that shares no word with the sample one, and that nothing was tuned to. */
export function otherHousehold(size: number): Household {
  const pick = seeded(size);
  const places = ROOMS.flatMap((room) =>
    upTo(Math.ceil(size / 200)).map((number) => `${room}/${pick(SPOTS)} ${number}`),
  );
  const numbers = upTo(900);
  const months = upTo(9);
  const items = upTo(size).map((number) => ({
    ref: `item${number}`,
    name: `${pick(MAKERS)} ${pick(TRAITS)} ${pick(KINDS)}`,
    location: pick(places),
    tags: number % 2 ? [pick(TAGS)] : [],
    description: number % 4 ? "" : `Goes with the ${pick(TRAITS)} ${pick(KINDS)}`,
    ...(number % 3 === 0 && {
      serialNumber: `SN-${pick(numbers)}-${number}`,
      purchaseFrom: pick(VENDORS),
      purchasePrice: pick(numbers) + 0.95,
      purchaseDate: `202${number % 7}-0${pick(months)}-1${pick(months)}`,
    }),
    ...(number % 5 === 0 && { fields: { Finish: pick(TRAITS) } }),
  }));
  return { currency: "EUR", locations: places, tags: TAGS.map((name) => ({ name })), items };
}
