import type { Prompt } from "../src/mcp/tool.ts";

const ASK_FIRST = "Change nothing until I agree. If writing is off, tell me what to change in Homebox instead.";

function place(description: string): NonNullable<Prompt["arguments"]> {
  return [{ name: "place", description }];
}

function within(name: string | undefined): string[] {
  return name?.trim()
    ? [`Keep to one place: pass where=${JSON.stringify(`in:${JSON.stringify(name.trim())}`)} to each tool.`]
    : [];
}

export const prompts: Prompt[] = [
  {
    name: "insurance_check",
    description: "Find what an insurer would miss, close the gaps, and make the report.",
    arguments: place("A room or place. Default: the whole home"),
    text: (args) =>
      [
        "Help me get my home inventory ready for my insurer.",
        ...within(args.place),
        "1. Call reporting_audit. Tell me which valuables lack insurance, a serial, a photo or a receipt, dearest first, and what looks entered twice.",
        "2. Call items_search with where=no:price, and ask me about any that sound valuable: they count as nothing in the total.",
        "3. Record what I tell you with items_edit, and give me an upload link from items_attach for photos and receipts. Never guess a price or a serial.",
        "4. Call reporting_export with format=pdf. Tell me the total worth and where the file is.",
        ASK_FIRST,
      ].join("\n"),
  },
  {
    name: "moving_house",
    description: "Pack room by room into labelled boxes, so that everything can be found at the other end.",
    arguments: place("The room to pack. Default: ask"),
    text: (args) =>
      [
        "Help me pack for a move, one room at a time.",
        args.place?.trim()
          ? `Start with ${JSON.stringify(args.place.trim())}.`
          : "Call inventory_overview, and ask me which room to start with.",
        "1. Call reporting_export with format=pdf, as a record in case the movers lose or break something, and reporting_agenda for loans to get back.",
        "2. List the room with items_search and where=in:ROOM. Ask what I am keeping; record what is sold with items_edit, and archive what is given away with items_remove.",
        "3. For each box I fill, add it with items_add (isPlace, a numbered name), and move its things into it with items_edit and set.parent.",
        "4. Ask which label sheets I have, then call labels_generate_qr_sheet for the boxes with contents=true.",
        "5. At the new home, move each box to its room with items_edit: its contents go with it.",
        ASK_FIRST,
      ].join("\n"),
  },
  {
    name: "monthly_chores",
    description: "This month's maintenance, ending warranties, loans to chase and things to restock.",
    arguments: place("A room or place. Default: the whole home"),
    text: (args) =>
      [
        "What needs doing at home this month?",
        ...within(args.place),
        "1. Call reporting_agenda with days=31. Make me one short checklist: what is late first, then the rest by room.",
        "2. For each warranty that is ending, ask whether the thing has a fault worth claiming for. Turn low stock into a shopping list.",
        "3. As I finish tasks, record each with maintenance_log and completedDate, and offer repeatEvery for those that come round again.",
        "4. ServerDefinition a calendar file from reporting_export with format=ics.",
        ASK_FIRST,
      ].join("\n"),
  },
];
