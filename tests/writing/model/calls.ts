import { addDays, localDay } from "../../../src/base/dates.ts";
import { type Dice, Impossible } from "./dice.ts";
import { ancestorsOf, contentsOf, holderOf, partsOf, type Seen, type State, type Values } from "./state.ts";

/** A call to a tool, with what its owner means by it. */
export interface Call {
  tool: string;
  args: Record<string, unknown>;
  /** Changes a state as the call should. It throws `Impossible` if the call should be refused. */
  means(state: State): void;
  /** A file that has to wait there. */
  inInbox?: { name: string; content: string };
  /** In a merge, the kept thing may hold the values of both wherever it likes. */
  merges?: { keep: string; duplicate: string };
}

function the(state: State, key: string): Values {
  if (!state[key]) throw new Impossible();
  return state[key];
}

function set(key: string, values: Values): Call["means"] {
  return (state) => void Object.assign(the(state, key), values);
}

function add(key: string, values: Values): Call["means"] {
  return (state) => {
    if (key.includes("/")) the(state, holderOf(key));
    state[key] = { ...values };
  };
}

/** A file that the thing has already is skipped, under any name. */
function attach(holders: string[], { key, ...file }: ReturnType<typeof someFile>): Call["means"] {
  return (state) => {
    for (const holder of holders)
      if (!partsOf(state, holder).some((part) => state[part].content === file.content))
        add(`${holder}/${key}`, file)(state);
  };
}

function drop(key: string): Call["means"] {
  return (state) => {
    for (const gone of [key, ...partsOf(state, key)]) delete state[gone];
    for (const values of Object.values(state)) delete values[`tag ${key}`];
  };
}

/** Things that move together with their container stay in it. */
function move(state: State, keys: string[], parent: string): void {
  the(state, parent);
  for (const key of keys.filter((key) => !ancestorsOf(state, key).some((above) => keys.includes(above)))) {
    the(state, key).parent = parent;
    if (ancestorsOf(state, key).includes(key)) throw new Impossible();
  }
}

/** Contents move up a level. */
function remove(state: State, keys: string[], permanent: boolean): void {
  for (const key of keys) {
    const above = ancestorsOf(state, key).find((one) => !keys.includes(one));
    for (const child of contentsOf(state, key)) if (!keys.includes(child)) move(state, [child], above);
  }
  for (const key of keys) (permanent ? drop(key) : set(key, { archived: true }))(state);
}

function itemsIn(state: State, container: string): string[] {
  return Object.keys(state).filter((key) => /^item\w+$/.test(key) && ancestorsOf(state, key).includes(container));
}

/** What the filter `in:` selects. */
function ownedIn(state: State, container: string): string[] {
  return itemsIn(state, container).filter((key) => !state[key].archived);
}

function hasReceipt(state: State, key: string): boolean {
  return partsOf(state, key).some((part) => state[part].type === "receipt");
}

/** One or two plain values, from few enough slots that changes meet. */
export function someValues(dice: Dice): Values {
  const choices: (() => Values)[] = [
    () => ({ notes: dice.word("note") }),
    () => ({ notes: dice.oneOf(["key: abcDEF", "key: ABCdef"]) }),
    () => ({ serialNumber: dice.word("serial") }),
    () => ({ purchasePrice: dice.number() }),
    () => ({ purchaseDate: dice.day(-400 - dice.number()) }),
  ];
  return { ...dice.oneOf(choices)(), ...dice.oneOf(choices)() };
}

/** Many files have the same bytes, which must not make one pass for another. */
export function someFile(dice: Dice) {
  const key = dice.word("file");
  const type = dice.oneOf(["receipt", "receipt", "manual"]);
  return { key, name: `${key}.txt`, type, content: dice.chance(40) ? "Paid in full" : dice.word("Paid ") };
}

type Maker = (dice: Dice, seen: Seen) => Omit<Call, "tool">;

const inPlace = ({ state }: Seen, key: string) => `in:"${state[key].name}"`;
const container = (dice: Dice, { state }: Seen) => dice.record("item|place", (key) => ownedIn(state, key).length > 0);

const edits: Maker[] = [
  (dice, { ids }) => {
    const key = dice.subject("item");
    const values = someValues(dice);
    return { args: { ids: [ids[key]], set: values }, means: set(key, values) };
  },
  (dice, { ids }) => {
    const key = dice.subject("item");
    const slot = dice.oneOf(["notes", "purchasePrice"]);
    return { args: { ids: [ids[key]], clear: [slot] }, means: set(key, { [slot]: undefined }) };
  },
  (dice, { ids }) => {
    const key = dice.subject("item");
    const more = dice.word("more");
    return {
      args: { ids: [ids[key]], appendNotes: more },
      means: (state) => set(key, { notes: [the(state, key).notes, more].filter(Boolean).join("\n") })(state),
    };
  },
  (dice, { ids }) => {
    const key = dice.subject("item");
    const by = dice.number();
    return {
      args: { ids: [ids[key]], adjustQuantity: by },
      means: (state) => set(key, { quantity: Number(the(state, key).quantity ?? 0) + by })(state),
    };
  },
  (dice, { ids, state }) => {
    const key = dice.subject("item");
    const name = dice.oneOf(["Hue", "Watts"]);
    const value = dice.number();
    const held = String(state[key][`field ${name}`]);
    if (held.includes(" + ")) throw new Impossible();
    // A new field is text, which is all that the web app shows. One that has a type keeps it.
    const shown = held.startsWith("number") ? `number ${value}` : String(value);
    return {
      args: { ids: [ids[key]], set: { fields: [{ name, value }] } },
      means: set(key, { [`field ${name}`]: shown }),
    };
  },
  (dice, { ids, state }) => {
    const key = dice.subject("item");
    const tag = dice.record("tag");
    const hasIt = Boolean(state[key][`tag ${tag}`]);
    return {
      args: { ids: [ids[key]], [hasIt ? "removeTags" : "addTags"]: [ids[tag]] },
      means: set(key, { [`tag ${tag}`]: !hasIt }),
    };
  },
  (dice, { ids }) => {
    const parent = dice.record("item|place");
    const key = dice.subject("item|place");
    return { args: { ids: [ids[key]], set: { parent: ids[parent] } }, means: (state) => move(state, [key], parent) };
  },
  (dice, seen) => {
    const from = container(dice, seen);
    const values = someValues(dice);
    return {
      args: { where: inPlace(seen, from), set: values },
      means: (state) => {
        for (const key of ownedIn(state, from)) set(key, values)(state);
      },
    };
  },
  (dice, seen) => {
    const from = container(dice, seen);
    const parent = dice.record("place", (key) => !ancestorsOf(seen.state, key).includes(from));
    return {
      args: { where: inPlace(seen, from), set: { parent: seen.ids[parent] } },
      means: (state) => move(state, ownedIn(state, from), parent),
    };
  },
  (dice, { ids, state }) => {
    const key = dice.subject("item", (key) => Number(state[key].quantity) > 2 && contentsOf(state, key).length === 0);
    const name = dice.word("item");
    return {
      args: { ids: [ids[key]], take: 2, set: { name } },
      means: (state) => {
        state[name] = { ...state[key], name, quantity: 2, serialNumber: undefined };
        state[key].quantity = Number(state[key].quantity) - 2;
        for (const part of partsOf(state, key))
          if (state[part].type === "receipt") state[part.replace(key, name)] = state[part];
      },
    };
  },
  (dice, { ids }) => {
    const one = dice.subject("item");
    const edits = [one, dice.record("item", (key) => key !== one)].map((key) => ({ key, values: someValues(dice) }));
    return {
      args: { items: edits.map(({ key, values }) => ({ id: ids[key], ...values })) },
      means: (state) => {
        for (const { key, values } of edits) set(key, values)(state);
      },
    };
  },
];

const removals: Maker[] = [
  (dice, { ids }) => {
    const key = dice.subject("item");
    const permanent = dice.chance(70);
    return { args: { ids: [ids[key]], permanent }, means: (state) => remove(state, [key], permanent) };
  },
  (dice, seen) => {
    const from = container(dice, seen);
    const selected = (state: State) => ownedIn(state, from).filter((key) => !hasReceipt(state, key));
    dice.focus = dice.oneOf(selected(seen.state).sort());
    return {
      args: { where: `${inPlace(seen, from)} no:receipt`, permanent: true },
      means: (state) => remove(state, selected(state), true),
    };
  },
];

const chores: Maker[] = [
  (dice, { ids }) => {
    const key = dice.subject("item");
    const task = dice.word("task");
    const values = { name: task, description: task, scheduledDate: dice.day(dice.oneOf([-3, 200])) };
    return { args: { id: ids[key], ...values }, means: add(`${key}/${task}`, values) };
  },
  (dice, { ids, state }) => {
    const key = dice.subject("task", (key) => !state[key].completedDate && !state[`${key}*`]);
    const id = ids[holderOf(key)];
    const { name, scheduledDate } = state[key];
    const task = dice.word("task");
    const completedDate = dice.day(-900 - dice.number());
    if (String(scheduledDate) < dice.day(0)) {
      const done = { completedDate: dice.day(0) };
      return { args: { id, name, ...done }, means: set(key, done) };
    }
    // What was done years ago is history, and leaves the coming task open.
    const past = { name, description: task, completedDate };
    return { args: { id, ...past }, means: add(`${holderOf(key)}/${task}`, past) };
  },
];

function creating(kind: string, values: Values = {}): Maker {
  return (dice) => {
    const name = dice.word(kind);
    return { args: { name, ...values }, means: add(name, { name, ...values }) };
  };
}

function creatingIn(kind: "item" | "place"): Maker {
  return (dice, { ids }) => {
    const name = dice.word(kind);
    const parent = dice.record("place");
    return { args: { name, parentId: ids[parent] }, means: add(name, { name, parent, quantity: 1 }) };
  };
}

function renaming(kind: string): Maker {
  return (dice, { ids }) => {
    const key = dice.subject(kind);
    const name = `${key} ${dice.word("now")}`;
    return { args: { id: ids[key], name }, means: set(key, { name }) };
  };
}

function deleting(kind: string): Maker {
  return (dice, { ids }) => {
    const key = dice.subject(kind);
    return { args: { id: ids[key] }, means: (state) => remove(state, [key], true) };
  };
}

function refused(): never {
  throw new Impossible();
}

/** The ways to call each tool. Left out are those that need a picture, and the requests that cannot be undone. */
export const makers: Record<string, Maker[]> = {
  items_edit: edits,
  items_remove: removals,
  maintenance_log: chores,
  items_add: [
    (dice, { ids }) => {
      const parent = dice.record("item|place");
      const items = Array.from({ length: dice.oneOf([1, 1, 5]) }, () => ({
        name: dice.word("item"),
        quantity: 6,
        ...someValues(dice),
      }));
      dice.focus = items[0].name;
      return {
        args: { items: items.map((item) => ({ ...item, parent: ids[parent] })) },
        means: (state) => {
          for (const item of items) state[item.name] = { ...item, parent };
        },
      };
    },
  ],
  items_import: [
    (dice, { state }) => {
      const name = dice.word("item");
      const parent = dice.record("place");
      const purchasePrice = dice.number();
      const path = [parent, ...ancestorsOf(state, parent)].reverse().map((key) => state[key].name);
      return {
        args: { csv: `name,location,quantity,price\n${name},${path.join("/")},1,${purchasePrice}\n` },
        means: add(name, { name, parent, quantity: 1, purchasePrice }),
      };
    },
  ],
  items_merge: [
    (dice, { ids, state }) => {
      const duplicate = dice.record("item");
      const keep = dice.subject("item", (key) => key !== duplicate && !ancestorsOf(state, key).includes(duplicate));
      return {
        args: { keep: ids[keep], duplicate: ids[duplicate] },
        merges: { keep, duplicate },
        means: (state) => {
          move(state, contentsOf(state, duplicate), keep);
          drop(duplicate)(state);
        },
      };
    },
  ],
  items_shift_dates: [
    (dice, { ids, state }) => {
      const key = dice.subject("item", (key) => state[key].purchaseDate);
      return {
        args: { ids: [ids[key]], days: 1 },
        means: (state) => {
          const { purchaseDate } = the(state, key);
          state[key].purchaseDate = purchaseDate && addDays(String(purchaseDate), 1);
        },
      };
    },
  ],
  actions_tag_subtree: [
    (dice, seen) => {
      const root = dice.record("place");
      const tag = dice.record("tag");
      return {
        args: { rootId: seen.ids[root], tagId: seen.ids[tag] },
        means: (state) => {
          for (const key of itemsIn(state, root)) state[key][`tag ${tag}`] = true;
        },
      };
    },
  ],
  items_create: [creatingIn("item")],
  items_update: [
    renaming("item"),
    (dice, { ids }) => {
      const key = dice.subject("item");
      const values = someValues(dice);
      return { args: { id: ids[key], ...values }, means: set(key, values) };
    },
  ],
  items_patch: [
    (dice, { ids }) => {
      const parent = dice.record("item|place");
      const key = dice.subject("item");
      const quantity = dice.number();
      return {
        args: { id: ids[key], parentId: ids[parent], quantity },
        means: (state) => {
          move(state, [key], parent);
          state[key].quantity = quantity;
        },
      };
    },
  ],
  items_delete: [deleting("item")],
  items_duplicate: [
    (dice, { ids }) => {
      const key = dice.subject("item");
      const copy = dice.word("item");
      const all = { copyAttachments: true, copyCustomFields: true, copyMaintenance: true };
      return {
        args: { id: ids[key], copyPrefix: `${copy} `, ...all },
        means: (state) => {
          state[copy] = { ...state[key], name: `${copy} ${state[key].name}` };
          for (const part of partsOf(state, key)) state[part.replace(key, copy)] = state[part];
        },
      };
    },
  ],
  locations_create: [creatingIn("place")],
  locations_update: [renaming("place")],
  locations_delete: [deleting("place")],
  items_attach: [
    (dice, { ids }) => {
      const holders = [...new Set([dice.record("item"), dice.subject("item")])];
      const file = someFile(dice);
      return {
        args: { ids: holders.map((key) => ids[key]), source: file.name, type: file.type },
        inInbox: file,
        means: attach(holders, file),
      };
    },
  ],
  items_attachment_add: [
    (dice, { ids }) => {
      const holder = dice.subject("item");
      const file = someFile(dice);
      return {
        args: { id: ids[holder], fileName: file.name, fileBase64: btoa(file.content), type: file.type },
        means: attach([holder], file),
      };
    },
  ],
  items_attachment_add_external: [
    (dice, { ids }) => {
      const holder = dice.subject("item");
      const name = dice.word("file");
      const content = `https://example.com/${name}`;
      return {
        args: { id: ids[holder], title: name, externalId: content, attachmentType: "manual" },
        means: add(`${holder}/${name}`, { name, content, type: "manual" }),
      };
    },
  ],
  items_attachment_update: [
    (dice, { ids }) => {
      const key = dice.subject("file");
      const type = dice.oneOf(["receipt", "warranty"]);
      return { args: { id: ids[holderOf(key)], attachmentId: ids[key], type }, means: set(key, { type }) };
    },
  ],
  items_attachment_delete: [
    (dice, { ids }) => {
      const key = dice.subject("file");
      return { args: { id: ids[holderOf(key)], attachmentId: ids[key] }, means: drop(key) };
    },
  ],
  items_maintenance_create: [chores[0]],
  items_maintenance_update: [
    (dice, { ids }) => {
      const key = dice.subject("task");
      const cost = String(dice.number());
      return { args: { entryId: ids[key], cost }, means: set(key, { cost }) };
    },
  ],
  items_maintenance_delete: [
    (dice, { ids }) => {
      const key = dice.subject("task");
      return { args: { entryId: ids[key] }, means: drop(key) };
    },
  ],
  tags_create: [creating("tag", { color: "#336699" })],
  tags_update: [
    renaming("tag"),
    (dice, { ids, state }) => {
      const key = dice.record("tag");
      return { args: { id: ids[key], name: state[dice.record("tag", (other) => other !== key)].name }, means: refused };
    },
  ],
  tags_delete: [deleting("tag")],
  tags_merge: [
    (dice, { ids }) => {
      const keep = dice.record("tag");
      const duplicate = dice.record("tag", (key) => key !== keep);
      return {
        args: { keep: ids[keep], duplicate: ids[duplicate] },
        means: (state) => {
          the(state, keep).description = [...new Set([state[keep].description, the(state, duplicate).description])]
            .filter(Boolean)
            .join("\n");
          for (const values of Object.values(state)) if (values[`tag ${duplicate}`]) values[`tag ${keep}`] = true;
          drop(duplicate)(state);
        },
      };
    },
  ],
  entity_types_create: [creating("type")],
  entity_types_update: [renaming("type")],
  entity_types_delete: [deleting("type")],
  templates_create: [creating("template")],
  templates_update: [renaming("template")],
  templates_delete: [deleting("template")],
  templates_create_item: [
    (dice, seen) => {
      const { args, means } = creatingIn("item")(dice, seen);
      return { args: { ...args, id: seen.ids[dice.record("template")] }, means };
    },
  ],
  inventory_stocktake: [
    (dice, { ids, state }) => {
      const key = dice.subject("item", (key) => state[key].parent && !state[key]["field Last seen"]);
      const quantity = dice.number() + 1;
      return {
        args: { in: ids[String(state[key].parent)], seen: [{ id: ids[key], quantity }] },
        means: set(key, { quantity, "field Last seen": localDay() }),
      };
    },
  ],
};

const EVERYDAY = ["items_edit", "items_edit", "items_edit", "items_remove", "items_merge", "items_add", "items_attach"];

export function someCall(dice: Dice): Call {
  const tool = dice.oneOf(dice.chance(60) ? EVERYDAY : Object.keys(makers));
  return { tool, ...dice.oneOf(makers[tool])(dice, dice.seen) };
}
