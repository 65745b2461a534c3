import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../generated/client.ts";
import { Timeout } from "../../src/homebox/errors.ts";
import { Http } from "../../src/homebox/http.ts";

async function serve(answer = (response) => response.end("{}"), timeoutMs = 30_000) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: String(await buffer(request)) });
    answer(response, received.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const http = new Http({ url: `http://127.0.0.1:${server.address().port}`, timeoutMs });
  return { received, api: createClient((request) => http.send(request, {}, request.method === "GET")) };
}

test("a body that breaks its schema is not sent, and the error names the key but not its value", async () => {
  const { api, received } = await serve();
  await expect(api.postEntities({ body: { name: "" } })).rejects.toThrow(/^name: .* Nothing was sent\.$/);
  const fields = [{ name: "Weight", numberValue: "heavy" }];
  await expect(api.putEntitiesById({ id: "1", body: { name: "Anvil", fields } })).rejects.toThrow(
    /^fields\.0\.numberValue: (?!.*heavy)/,
  );
  await expect(api.postEntitiesByIdAttachments({ id: "1", body: { name: "a", file: "text" } })).rejects.toThrow(
    /^file: /,
  );
  expect(received).toEqual([]);
});

test("a 64-bit number, an unknown key and a form's yes/no are sent as they are, with their length", async () => {
  const { api, received } = await serve();
  const fields = [{ numberValue: "9007199254740993" }];
  await api.putEntitiesById({ id: "1", body: { name: "Anvil", fields, finish: null } });
  await api.postEntitiesByIdAttachments({ id: "1", body: { name: "true", file: new Blob(["x"]), primary: true } });
  expect(received[0].body).toBe('{"name":"Anvil","fields":[{"numberValue":9007199254740993}],"finish":null}');
  expect(received[1].body).toContain('name="primary"\r\n\r\ntrue');
  for (const { headers, body } of received) expect(headers["content-length"]).toBe(String(body.length));
});

test("a limit on length counts characters, as Homebox's does", async () => {
  const { api, received } = await serve();
  await api.putEntitiesById({ id: "1", body: { name: "Anvil", soldTo: "😀".repeat(255) } });
  expect(received).toHaveLength(1);
});

test("a reply that stalls after its headers times out", async () => {
  const { api } = await serve((response) => response.write("["), 200);
  await expect(api.getTags()).rejects.toBeInstanceOf(Timeout);
});

test("a read whose reply breaks off is tried again", async () => {
  const { api } = await serve((response, count) =>
    count === 1 ? response.write("[", () => response.destroy()) : response.end("[]"),
  );
  expect(await api.getTags()).toEqual([]);
});
