import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createClient } from "../../generated/client.ts";
import { operationsById } from "../../generated/operations.ts";
import { buildRequest } from "../../overrides/raw/request.ts";
import { Failure } from "../../src/base/failure.ts";
import { findDrift } from "../../src/homebox/drift.ts";
import { committed } from "./upstream.ts";

const echo = createClient(async (request) => request);

describe("the client", () => {
  test("places each value under Homebox's name for it", async () => {
    expect(
      await echo.putEntitiesByIdAttachmentsByAttachmentId({ id: "a b", attachmentId: "c?d", body: { title: "T" } }),
    ).toEqual({
      operation: "putEntitiesByIdAttachmentsByAttachmentId",
      method: "PUT",
      path: "entities/a%20b/attachments/c%3Fd",
      json: { title: "T" },
      reply: "json",
    });
    expect((await echo.getEntities({ tags: ["a", "b"], isLocation: false })).query).toEqual({
      tags: ["a", "b"],
      isLocation: false,
    });
  });

  test("only the print methods print", async () => {
    expect((await echo.getLabelmakerItemById({ id: "1", print: true })).query).toBeUndefined();
    expect((await echo.printLabelmakerItemById({ id: "1" })).query).toEqual({ print: true });
  });

  test("gives an empty list for null", async () => {
    expect(await createClient(async () => null).getGroupsStatisticsTags()).toEqual([]);
  });

  test.each(["", ".", "..", "../users/refresh", "export", "fields"])("refuses %j as an id", (id) =>
    expect(echo.getEntitiesById({ id })).rejects.toThrow("is not a valid id"),
  );

  test("no id changes the route", () => {
    const piece = fc.constantFrom(".", "..", "/", "\\", "%2e", "?", "#", " ", "\t", "é", "a", "tree");
    const staysOnRoute = fc.asyncProperty(fc.string({ unit: piece, maxLength: 5 }), async (id) => {
      const request = await echo.getEntitiesByIdPath({ id }).catch((error) => error);
      if (request instanceof Failure) return;
      const { pathname } = new URL(`http://homebox/${request.path}`);
      expect(pathname.split("/").map(decodeURIComponent)).toEqual(["", "entities", id, "path"]);
    });
    return fc.assert(staysOnRoute, { seed: 1, numRuns: 500 });
  });
});

describe("a raw tool's request", () => {
  const build = (id, args, options?) => buildRequest(operationsById[id], args, options);

  test("has renamed keys and defaults", async () => {
    const { json } = await build("postEntitiesByIdAttachmentsExternal", { id: "1", externalId: "https://example.com" });
    expect(json).toEqual({ external_id: "https://example.com", source_type: "link", attachment_type: "attachment" });
    expect((await build("postNotifiers", { name: "n", url: "u" })).json.isActive).toBe(true);
  });

  test("lays the arguments over a stored record, and keeps what it does not know", async () => {
    const base = { name: "Tools", color: "red", parentId: "2", unknown: 1 };
    const { json } = await build("putTagsById", { id: "1", color: "blue", parentId: null }, { base });
    expect(json).toEqual({ ...base, id: "1", color: "blue", parentId: null });
    const settings = await build("putUsersSelfSettings", { settings: { a: 1 } }, { base: { a: 0, b: 0 } });
    expect(settings.json).toEqual({ a: 1, b: 0 });
  });

  test("is refused by the argument's name when its body is wrong", async () => {
    await expect(build("putTagsById", { id: "1", color: "blue" })).rejects.toThrow(/^name: /);
    await expect(build("postEntitiesByIdAttachmentsExternal", { id: "1", externalId: 5 })).rejects.toThrow(
      /^externalId: /,
    );
  });

  test("turns base64 into a file part", async () => {
    const args = { id: "1", fileBase64: "data:text/plain;base64,aGVs\nbG8=", fileName: "é.txt", primary: false };
    const { form } = await build("postEntitiesByIdAttachments", args);
    expect([await form.get("file").text(), form.get("file").name, form.get("name"), form.get("primary")]).toEqual([
      "hello",
      "é.txt",
      "é.txt",
      "false",
    ]);
    await expect(build("postEntitiesByIdAttachments", { ...args, fileBase64: "<the photo>" })).rejects.toThrow(
      "not base64",
    );
    await expect(build("postGroupImport", { fileName: "a.zip", fileBase64: "A".repeat(70e6) })).rejects.toThrow(
      "50 MB",
    );
  });
});

describe("drift", () => {
  const live = () => ({ paths: committed().paths, definitions: committed().components.schemas });

  test("lists operations and fields that were added or removed", () => {
    const { paths, definitions } = live();
    paths["/v1/loans"] = { parameters: [], get: {} };
    delete paths["/v1/tags"].post;
    definitions["repo.EntityOut"].properties.finish = {};
    definitions["ent.Attachment"].properties.edges = {};
    delete definitions["repo.TagOut"].properties.icon;
    expect(findDrift({ paths, definitions })).toEqual({
      operations: { added: ["GET /v1/loans"], removed: ["POST /v1/tags"] },
      fields: { added: ["repo.EntityOut.finish"], removed: ["repo.TagOut.icon"] },
    });
  });

  test("refuses anything else", () => expect(() => findDrift("<html>")).toThrow("not Homebox's API description"));
});
