import type { Prompt } from "../src/mcp/tool.ts";

const ASK_FIRST = "Change nothing until I agree. If writing is off, tell me what to change in Homebox instead.";

const BOXES = `'in:"Moving boxes"'`;

function place(description: string): NonNullable<Prompt["arguments"]> {
  return [{ name: "place", description }];
}

function within(name: string | undefined): string[] {
  return name?.trim()
    ? [
        `Keep to one place: pass where=${JSON.stringify(`in:${JSON.stringify(name.trim())}`)} to each tool that takes it.`,
      ]
    : [];
}

function startWith(name: string | undefined, otherwise: string): string {
  return name?.trim() ? `Start with ${JSON.stringify(name.trim())}.` : otherwise;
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
        "4. Call items_search with sum=replacement, and compare that with my cover. Offer to set replacementCost where a new one would cost much more than I paid.",
        "5. Call reporting_export with format=pdf. Tell me the total worth and where the file is.",
        ASK_FIRST,
      ].join("\n"),
  },
  {
    name: "insurance_claim",
    description:
      "After a theft, fire or flood: record what was lost, and write the claim with its photos and receipts.",
    arguments: place("Where it happened. Default: ask"),
    text: (args) =>
      [
        "Help me make an insurance claim.",
        startWith(args.place, "Ask me which rooms it touched."),
        "1. Ask what happened and when. List each room with items_search and where=in:ROOM, so that I forget nothing. Add what was never recorded with items_add.",
        '2. Mark what is gone with items_edit and set.lost, saying how and when, as in "stolen, 2026-05-01". For part of a stack, give take. Delete nothing: the claim needs the photos and receipts.',
        "3. Ask what each would cost new and how long it should last, and set replacementCost and usefulLife. Never guess a price or a serial.",
        "4. Ask for my address, policy number and claim number. Call reporting_export with document=claim, a title, and those as details. If an earlier loss is still marked, keep it out with where.",
        "5. Tell me the totals, where the file is, and which lines lack proof. Add what I can find with items_attach, and write the claim again.",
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
        startWith(args.place, "Call inventory_overview, and ask me which room to start with."),
        "1. Call reporting_export with format=pdf, as a record in case the movers lose or break something, and reporting_agenda for loans to get back.",
        "2. List the room with items_search and where=in:ROOM. Ask what I am keeping; record what is sold with items_edit, and archive what is given away with items_remove.",
        '3. For each box I fill, add it with items_add under the place "Moving boxes" (isPlace, a numbered name, a field Destination for its new room, the tag Fragile if it is). Move its things into it with items_edit and set.parent.',
        '4. Ask which label sheets I have, then call labels_generate_qr_sheet for the boxes with contents=true and show=["tag","Destination"].',
        `5. Call reporting_export with document=packing and where=${BOXES}, for a list to tick off that shows no prices.`,
        `6. As I unpack, move the things to their rooms with items_edit. items_search with where=${BOXES} and groupBy=parent says what is still packed.`,
        ASK_FIRST,
      ].join("\n"),
  },
  {
    name: "stocktake",
    description: "Check a room or a box against the records, and put them right.",
    arguments: place("The room, shelf or box to check. Default: ask"),
    text: (args) =>
      [
        "Help me take stock.",
        startWith(args.place, "Call inventory_overview, and ask me which place to start with."),
        "1. Call inventory_stocktake with only in, for a checklist of what should be there.",
        "2. Give it what I say I see as seen, with a quantity only where I counted, and my photos of labels as sources. A shelf can be done in several goes.",
        "3. Show me what is confirmed, missing, misplaced and miscounted, and then confirm. Add what was never recorded with items_add.",
        "4. For each thing still missing, call changes_list with its id, and tell me where it was before and who had it last. Set lost with items_edit only if I give it up.",
        ASK_FIRST,
      ].join("\n"),
  },
  {
    name: "monthly_chores",
    description: "This month's maintenance, ending warranties, what expires, loans to chase and things to restock.",
    arguments: place("A room or place. Default: the whole home"),
    text: (args) =>
      [
        "What needs doing at home this month?",
        ...within(args.place),
        "1. Call reporting_agenda with days=31. Make me one short checklist: what is late first, then the rest by room.",
        "2. For each warranty that is ending, ask whether the thing has a fault worth claiming for. Tell me what to use up before it expires. Turn low stock and what has expired into a shopping list.",
        "3. As I finish tasks, record each with maintenance_log and completedDate, and offer repeatEvery for those that come round again.",
        '4. Call changes_list with since="30 days", and point out anything deleted or moved that I may not expect.',
        "5. Offer reminders on my phone: an address from calendar_subscribe (through tools_read; a new one ends my last), or a file from reporting_export with format=ics.",
        ASK_FIRST,
      ].join("\n"),
  },
];
