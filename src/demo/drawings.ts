// The sample household's pictures: flat drawings on a canvas of 400 by 300, with the floor at 245.

const DARK = "#2b3038";
const GREY = "#6b7480";
const STEEL = "#c3c9d1";
const WHITE = "#f8f9fa";
const RED = "#cf3a30";
const YELLOW = "#f2b822";
const BLUE = "#2f6fb3";
const GREEN = "#3f8a5c";
const WOOD = "#d9a05b";
const BROWN = "#6a4328";

function box(x: number, y: number, width: number, height: number, fill: string, radius = 6): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${fill}"/>`;
}

function disc(x: number, y: number, radius: number, fill: string): string {
  return `<circle cx="${x}" cy="${y}" r="${radius}" fill="${fill}"/>`;
}

function shape(path: string, fill: string): string {
  return `<path d="${path}Z" fill="${fill}"/>`;
}

function line(path: string, stroke: string, width = 8): string {
  return `<path d="${path}" fill="none" stroke="${stroke}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"/>`;
}

function scene(wall: string, ...parts: string[]): string {
  const room = box(0, 0, 400, 300, wall, 0) + box(0, 245, 400, 55, "#00000018", 0);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="900" viewBox="0 0 400 300">${room}${parts.join("")}</svg>`;
}

function bicycle(wall: string, paint: string): string {
  const wheel = (x: number): string => line(`M${x - 56} 190a56 56 0 1 0 112 0a56 56 0 1 0-112 0`, DARK, 9);
  return scene(
    wall,
    wheel(105),
    wheel(295),
    line("M105 190L160 110L185 192H105M160 110L265 104L185 192M295 190L258 82", paint),
    line("M160 110L154 90M138 88H174M258 82L240 72H226", DARK),
    disc(185, 192, 13, GREY),
  );
}

/** As SVG, by the `ref` of the item. */
export const DRAWINGS: Record<string, string> = {
  marlin: bicycle("#dfe9f2", RED),
  sirrus: bicycle("#efe6d8", GREEN),
  mower: scene(
    "#e0eed9",
    line("M170 185L95 70H62", DARK),
    shape("M80 150L160 165V220H95", GREY),
    box(185, 135, 85, 50, DARK, 14),
    box(145, 175, 180, 48, RED, 20),
    ...[170, 300].map((x) => disc(x, 222, 27, DARK) + disc(x, 222, 11, STEEL)),
  ),
  generator: scene(
    "#e9e4dc",
    line("M145 115V78H255V115", DARK, 16),
    box(100, 100, 200, 145, RED, 26),
    box(220, 135, 62, 80, DARK),
    ...[158, 192].map((y) => disc(251, y, 11, STEEL)),
    line("M125 150H190M125 175H190M125 200H190", "#93251e", 6),
  ),
  drill: scene(
    "#dde6ec",
    line("M290 97H350", GREY, 6),
    box(250, 78, 52, 38, DARK),
    shape("M150 120H198L183 215H135", DARK),
    box(105, 66, 155, 62, YELLOW, 22),
    box(194, 132, 14, 22, GREY),
    box(118, 200, 100, 20, YELLOW),
    box(112, 216, 116, 32, DARK),
  ),
  toolbox: scene(
    "#ece7da",
    line("M160 120V92H240V120", DARK, 11),
    box(75, 118, 250, 130, RED, 10),
    box(75, 158, 250, 6, "#93251e", 0),
    ...[115, 263].map((x) => box(x, 146, 22, 34, STEEL, 4)),
  ),
  tent: scene(
    "#d8ebef",
    disc(335, 60, 24, YELLOW),
    shape("M55 248Q90 85 200 82Q310 85 345 248", "#e2772e"),
    shape("M150 248Q160 150 200 135Q240 150 250 248", BROWN),
    line("M105 246Q125 110 200 82Q275 110 295 246", YELLOW, 4),
  ),
  washer: scene(
    "#d5e2ee",
    box(115, 45, 170, 205, WHITE, 12),
    box(232, 60, 40, 16, DARK, 3),
    disc(200, 68, 11, STEEL),
    disc(200, 165, 62, STEEL),
    disc(200, 165, 47, DARK),
    shape("M160 172Q180 158 200 172T240 172A41 41 0 0 1 160 172", BLUE),
  ),
  nas: scene(
    "#e2e0f0",
    box(105, 85, 190, 163, DARK, 10),
    ...[118, 154, 190, 226].map((x) => box(x, 100, 30, 132, "#454c57", 4)),
    ...[112, 130, 148].map((y) => disc(276, y, 4, "#6fe08f")),
  ),
  espresso: scene(
    "#f0dfcf",
    shape("M130 45H190L182 78H138", BROWN),
    box(115, 110, 170, 125, GREY),
    box(108, 75, 184, 62, STEEL, 10),
    disc(200, 105, 19, WHITE),
    line("M200 105L210 95", RED, 3),
    ...[140, 245, 268].map((x) => disc(x, 105, 8, DARK)),
    box(180, 137, 46, 24, DARK),
    line("M224 153H310", DARK, 10),
    box(184, 192, 38, 36, WHITE),
    box(102, 226, 196, 22, STEEL),
  ),
  mixer: scene(
    "#e3efe8",
    box(118, 100, 48, 140, RED, 18),
    box(112, 228, 175, 20, RED, 10),
    line("M232 115V165", GREY),
    box(110, 68, 180, 56, RED, 28),
    box(280, 84, 16, 24, STEEL),
    shape("M180 155H284Q284 230 232 230Q180 230 180 155", STEEL),
  ),
  guitar: scene(
    "#e6dff0",
    disc(200, 200, 54, WOOD),
    disc(200, 142, 40, WOOD),
    box(192, 35, 16, 115, BROWN, 2),
    box(187, 14, 26, 34, DARK),
    disc(200, 158, 16, DARK),
    box(176, 205, 48, 10, BROWN, 3),
    line("M196 40V208M204 40V208", WHITE, 1),
  ),
  sofa: scene(
    "#f1e7d3",
    line("M75 230V248M325 230V248", BROWN),
    box(65, 105, 270, 100, GREY, 18),
    ...[85, 202].map((x) => box(x, 175, 113, 36, "#929ba6", 10)),
    box(60, 208, 280, 26, GREY),
    ...[45, 315].map((x) => box(x, 150, 40, 84, "#59616c", 14)),
    box(98, 128, 52, 48, YELLOW, 10),
  ),
  tv: scene(
    "#e5e5e0",
    box(188, 215, 24, 28, GREY, 0),
    box(140, 238, 120, 10, GREY),
    box(55, 52, 290, 170, DARK),
    box(62, 59, 276, 156, "#8cc4e8", 2),
    disc(285, 100, 18, YELLOW),
    shape("M62 215L145 110L205 175L245 140L338 215", GREEN),
  ),
  macbook: scene(
    "#dcebe6",
    box(92, 88, 216, 146, DARK, 10),
    box(100, 96, 200, 128, BLUE, 3),
    shape("M100 224V190Q170 130 220 175T300 150V224", "#7a5cc2"),
    box(65, 232, 270, 15, STEEL),
  ),
  camera: scene(
    "#f2e2dc",
    box(112, 104, 36, 20, GREY),
    box(185, 98, 66, 26, DARK),
    box(90, 118, 220, 130, DARK, 16),
    disc(218, 183, 54, GREY),
    disc(218, 183, 42, "#14171c"),
    disc(218, 183, 24, BLUE),
    disc(208, 173, 7, WHITE),
  ),
  headphones: scene(
    "#f3ebc9",
    line("M128 175V140A72 78 0 0 1 272 140V175", DARK, 16),
    ...[104, 252].map((x) => box(x, 155, 44, 90, DARK, 20)),
    ...[140, 240].map((x) => box(x, 160, 20, 80, GREY, 10)),
  ),
};
