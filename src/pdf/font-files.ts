/** These come from packages that are mostly other faces and formats, so the build copies them out. */
export const COPIED_FONTS = {
  regular: "dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf",
  bold: "dejavu-fonts-ttf/ttf/DejaVuSansCondensed-Bold.ttf",
  lastResort: "@fontsource/unifont/files/unifont-latin-400-normal.woff2",
};
