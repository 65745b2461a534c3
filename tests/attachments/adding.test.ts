import { symlink, truncate } from "node:fs/promises";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../support/client.ts";
import { startProxy } from "../support/proxy.ts";
import { heic, look, noise, pdf, phonePhoto, pixelBomb, solid } from "./samples.ts";
import { picturesIn, type Setup, setUp } from "./setup.ts";

let server: Setup;
beforeAll(async () => {
  server = await setUp();
});
afterAll(() => server.close());

async function attach(name: string, bytes: Uint8Array | string, args: object = {}) {
  const id = await server.item(`For ${name}`);
  await server.put(name, bytes);
  const reply = await server.call("items_attach", { ids: [id], source: name, ...args });
  return { id, ...reply, files: await server.filesOf(id) };
}

async function undo(change: string | undefined) {
  const reply = await server.text("changes_undo", { change });
  const confirm = /confirm="([^"]+)"/.exec(reply)?.[1];
  if (confirm) await server.text("changes_undo", { confirm });
}

const changeIn = (text: string) => /Change (\w+)/.exec(text)?.[1];

describe("items_attach", () => {
  test("it and items_photo_get are listed in few tokens", async () => {
    const { tools } = await server.client.listTools();
    // `_meta` names a tool's view. It is for the host, and no model reads it.
    const tokensOf = (name: string) =>
      countTokens(JSON.stringify({ ...tools.find((tool) => tool.name === name), _meta: undefined }));
    expect(tokensOf("items_photo_get")).toBeLessThanOrEqual(70);
    expect(tokensOf("items_attach")).toBeLessThanOrEqual(140);
  });

  test("a photo goes unchanged to several items, and undo brings the old primary photo back", async () => {
    const ids = [await server.item("Saw", [["old.png", await solid("red")]]), await server.item("Plane")];
    const bytes = await phonePhoto();
    await server.put("new.jpg", bytes);
    const text = await server.text("items_attach", { ids: ["Saw", "plane", ids[0]], source: "new.jpg", primary: true });
    const added = { title: "new.jpg", type: "photo", primary: true, bytes };
    expect(await server.filesOf(ids[0])).toMatchObject([added, { title: "old.png", primary: false }]);
    expect(await server.filesOf(ids[1])).toMatchObject([added]);

    await undo(changeIn(text));
    expect(await server.filesOf(ids[0])).toMatchObject([{ title: "old.png", primary: true }]);
    expect(await server.filesOf(ids[1])).toEqual([]);
  });

  test("a file already attached is skipped under any name, and another of the same name is not", async () => {
    const id = await server.item("Drill", [["a.png", await solid("red")]]);
    await server.put("copy.png", await solid("red"));
    const skipped = await server.text("items_attach", { ids: [id], source: "copy.png" });
    expect(skipped).toMatch(/Drill: already attached as "a.png".*\nNothing was changed/);
    await server.put("a.png", await solid("blue"));
    await Promise.all([1, 2].map(() => server.text("items_attach", { ids: [id], source: "a.png" })));
    expect(await server.filesOf(id)).toMatchObject([{ title: "a.png" }, { title: "a.png" }]);
  });

  test("primary on a photo already attached promotes it", async () => {
    const id = await server.item("Sander", [
      ["a.png", await solid("red")],
      ["b.png", await solid("blue")],
    ]);
    await server.put("b.png", await solid("blue"));
    await server.text("items_attach", { ids: [id], source: "b.png", primary: true });
    expect(await server.filesOf(id)).toMatchObject([{ primary: false }, { primary: true }]);
  });

  test("a PDF is never filed as a photo, and a picture is one whatever its name", async () => {
    const misnamed = await attach("scan.jpg", await pdf(["Total"]), { type: "photo", primary: true });
    expect(misnamed.files).toMatchObject([{ title: "scan.pdf", type: "attachment", primary: false }]);
    expect(misnamed.text).toContain("is a PDF, not a picture");
    expect((await attach("Invoice 7.PDF", await pdf(["Total"]))).files).toMatchObject([
      { title: "Invoice 7.PDF", type: "receipt" },
    ]);
    expect((await attach("download", await solid("red"))).files).toMatchObject([
      { title: "download.png", type: "photo" },
    ]);
    expect((await attach("till.jpeg", await phonePhoto(), { type: "receipt" })).files).toMatchObject([
      { title: "till.jpeg", type: "receipt" },
    ]);
    expect((await attach("car.txt", "BMW service notes")).files).toMatchObject([
      { title: "car.txt", type: "attachment" },
    ]);
  });

  test("HEIC keeps its name and bytes, and the model gets JPEG", async () => {
    const { id, files } = await attach("IMG_0042.HEIC", heic);
    expect(files).toMatchObject([{ title: "IMG_0042.HEIC", type: "photo", bytes: heic }]);
    const [shown] = picturesIn(await server.call("items_photo_get", { id }));
    expect(await look(shown)).toMatchObject({ format: "jpeg", quarters: "red blue blue blue" });
  });

  test("a PDF over Homebox's limit is refused with the limit's name", async () => {
    const { isError, text, files } = await attach("big.pdf", Buffer.concat([await pdf(["A"]), Buffer.alloc(12 << 20)]));
    expect(text).toMatch(/"big.pdf" is too large for Homebox: 12 MB\. Its limit is 10 MB .*HBOX_WEB_MAX_UPLOAD_SIZE/);
    expect({ isError, files }).toEqual({ isError: true, files: [] });
  });

  test("a photo over Homebox's limit is shrunk, says so, and is not attached twice", async () => {
    const { id, text, files } = await attach(
      "big.png",
      await noise(2400, 1800).png({ compressionLevel: 0 }).toBuffer(),
    );
    expect(text).toMatch(/"big.png" was too large for Homebox, and was shrunk from 12.4 MB to a JPEG/);
    expect(files).toMatchObject([{ title: "big.jpg", type: "photo" }]);
    expect(await look(files[0].bytes)).toMatchObject({ format: "jpeg", width: 2400 });
    expect(await server.text("items_attach", { ids: [id], source: "big.png" })).toContain("already attached");
  });

  test("a photo is shrunk to pass a proxy's lower limit, and left whole where the limit is higher", async () => {
    const other = await setUp({ maxUploadMb: 20 });
    const proxy = await startProxy(other.homebox.url);
    proxy.setRule(({ body }) => body?.length > 1 << 20 && { status: 413, body: "<html>Too large</html>" });
    const env = { HOMEBOX_URL: proxy.url, READONLY: "N", HOMEBOX_MCP_FILE_ROOTS: other.inbox };
    const ids = [await other.item("Sofa"), await other.item("Bed")];
    const proxied = await connect({ ...other.homebox.env, ...env });
    onTestFinished(() => proxied.close().then(proxy.close).then(other.close));
    const bytes = await noise(2400, 1800).png({ compressionLevel: 0 }).toBuffer();
    await other.put("big.png", bytes);
    await proxied.text("items_attach", { ids: ["Sofa"], source: "big.png" });
    await other.text("items_attach", { ids: ["Bed"], source: "big.png" });
    const [shrunk, whole] = (await Promise.all(ids.map(other.filesOf))).flat();
    expect(shrunk.bytes.length).toBeLessThan(1 << 20);
    expect(whole.bytes.equals(bytes)).toBe(true);
  });

  test("bad input is refused with its cause, and nothing is attached", async () => {
    const id = await server.item("Ladder");
    await server.put("fine.png", await solid("red"));
    await server.put("empty.jpg", "");
    await server.put("bomb.png", await pixelBomb(20_000, 20_000));
    await server.put("huge.pdf", "%PDF-1.4");
    await truncate(join(server.inbox, "huge.pdf"), 51 << 20);
    await symlink(server.dataDir, join(server.inbox, "escape"));
    const cases: [object, string][] = [
      [{ source: "empty.jpg" }, "is empty"],
      [{ source: "bomb.png" }, "the limit is 100 megapixels"],
      [{ source: "huge.pdf" }, "the limit is 50 MB"],
      [{ source: "escape/logins" }, "outside the allowed folders"],
      [{ source: join(server.dataDir, "logins") }, "outside the allowed folders"],
      [{ source: `${server.homebox.url}/api/v1/status` }, "private address"],
      [{ source: "fine.png", ids: [id, "Laddr"] }, 'Did you mean "Ladder"'],
      [{ source: "fine.png", ids: [] }, "Give ids"],
    ];
    for (const [args, cause] of cases) {
      const reply = await server.call("items_attach", { ids: [id], ...args });
      expect(reply).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
    }
    expect(await server.filesOf(id)).toEqual([]);
  });
});

describe("the base64 tools", () => {
  test("items_attachment_add gives the record, and can be undone", async () => {
    const id = await server.item("Fridge");
    const bytes = await pdf(["Keep cold"]);
    const args = { id, fileName: "../fridge.pdf", type: "manual" };
    const fileBase64 = `data:application/pdf;base64,${bytes.toString("base64").replace(/.{76}/g, "$&\n")}`;
    const record = await server.json("items_attachment_add", { ...args, fileBase64 });
    expect(record).toMatchObject({ id, name: "Fridge", attachments: [{ title: "fridge.pdf", type: "manual" }] });
    expect(await server.filesOf(id)).toMatchObject([{ bytes }]);
    await undo(record.change);
    expect(await server.filesOf(id)).toEqual([]);
    expect((await server.call("items_attachment_add", { ...args, fileBase64: "<the photo>" })).text).toContain(
      "is not base64",
    );
  });

  test("actions_attach_photo_by_tag reaches the tag's items, and creates no tag", async () => {
    const { api } = server.homebox;
    const tag = await api("POST", "/tags", { name: "Cables" });
    const below = await api("POST", "/tags", { name: "USB", parentId: tag.id });
    const bare = await server.item("USB-C cable", [], { tagIds: [below.id] });
    const pictured = await server.item("HDMI cable", [["own.png", await solid("red")]], { tagIds: [tag.id] });
    const untagged = await server.item("Rope");
    const photo = { fileName: "cable.png", fileBase64: (await solid("green")).toString("base64") };
    const byTag = (args: object) => server.call("actions_attach_photo_by_tag", { ...photo, ...args });
    const titles = async (id: string) => (await server.filesOf(id)).map(({ title }) => title);

    expect(JSON.parse((await byTag({ tagName: "cables" })).text)).toMatchObject({
      tagId: tag.id,
      matchedCount: 2,
      truncated: false,
      results: [
        { id: bare, name: "USB-C cable", status: "uploaded" },
        { id: pictured, name: "HDMI cable", status: "skipped-has-photo" },
      ],
    });
    await byTag({ tagId: tag.id, force: true });
    expect(await Promise.all([bare, pictured, untagged].map(titles))).toEqual([
      ["cable.png"],
      ["cable.png", "own.png"],
      [],
    ]);
    expect((await byTag({ tagName: "Cabels" })).text).toContain('Did you mean "Cables"');
    expect((await api("GET", "/tags")).map(({ name }) => name)).not.toContain("Cabels");
    expect((await byTag({ tagId: tag.id, fileBase64: btoa("%PDF-1.4") })).text).toContain("is not a picture");
  });

  test("past the bulk limit, a second call goes on where the first stopped", async () => {
    const small = await setUp({ transport: "memory", env: { MAX_BULK_ACTION_ITEMS: "2" } });
    onTestFinished(small.close);
    const tag = await small.homebox.api("POST", "/tags", { name: "Mugs" });
    for (const name of ["A", "B", "C"]) await small.item(name, [], { tagIds: [tag.id] });
    const args = { tagId: tag.id, fileName: "mug.png", fileBase64: (await solid("red")).toString("base64") };
    const uploaded: string[] = [];
    for (const _ of [1, 2]) {
      const { results, ...counts } = await small.json("actions_attach_photo_by_tag", args);
      expect(counts).toMatchObject({ matchedCount: 3, truncated: true });
      uploaded.push(...results.filter(({ status }) => status === "uploaded").map(({ name }) => name));
    }
    expect(uploaded.sort()).toEqual(["A", "B", "C"]);
  });
});
