import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdir, rm, stat, symlink, truncate, writeFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Failure } from "../../src/base/failure.ts";
import { fetchPublic, isPublicAddress, type Network } from "../../src/base/public-fetch.ts";
import { fileRoots } from "../../src/media/roots.ts";
import { readSource } from "../../src/media/source.ts";
import { temporaryFolder } from "./setup.ts";

describe("paths", () => {
  let base: string;
  let roots: string[];
  const read = async (source: string) => String((await readSource(source, { roots })).bytes);

  beforeAll(async () => {
    base = await temporaryFolder();
    for (const folder of ["inbox/sub", "inbox/.keys", "inbox-old", "scans"]) {
      await mkdir(join(base, folder), { recursive: true });
    }
    const allowed = ["inbox/a b.txt", "inbox/sub/c.txt", "scans/d.txt", "inbox/huge"];
    for (const name of allowed) await writeFile(join(base, name), name);
    for (const name of ["secret", "inbox-old/secret", "inbox/.keys/secret"])
      await writeFile(join(base, name), "secret");
    await truncate(join(base, "inbox/huge"), 2 ** 30);
    await symlink(join(base, "secret"), join(base, "inbox/out"));
    await symlink(base, join(base, "inbox/up"));
    await symlink(join(base, "inbox/sub/c.txt"), join(base, "inbox/in"));
    await symlink(join(base, "scans"), join(base, "scans-link"));
    roots = [join(base, "inbox"), join(base, "scans-link")];
  });
  afterAll(() => rm(base, { recursive: true }));

  test("a file is read by name, whole path, quoted path or file URL, under any root", async () => {
    const whole = join(base, "inbox/a b.txt");
    for (const source of ["a b.txt", whole, ` "${whole}" `, pathToFileURL(whole).href]) {
      expect(await readSource(source, { roots })).toEqual({ name: "a b.txt", bytes: Buffer.from("inbox/a b.txt") });
    }
    expect(await read("in")).toBe("inbox/sub/c.txt");
    expect(await read("d.txt")).toBe("scans/d.txt");
    expect(await read(join(base, "scans/d.txt"))).toBe("scans/d.txt");
  });

  test("what lies outside is refused alike, whether it exists or not", async () => {
    const outside = [
      "../secret",
      "../nothing",
      "../inbox-old/secret",
      "out",
      "up/secret",
      "up/nothing",
      ".keys/secret",
    ];
    for (const source of [...outside, join(base, "secret"), pathToFileURL(join(base, "secret")).href]) {
      await expect(read(source), source).rejects.toThrow("outside the allowed folders");
    }
  });

  test("no spelling of a path reaches a file outside", async () => {
    const part = fc.constantFrom("..", ".", "", "up", "out", "sub", "inbox", "inbox-old", ".keys", "secret", "\0");
    const reachesNoSecret = async (parts: string[]) => {
      const outcome = await read(`./${parts.join("/")}`).catch((error) => error);
      expect(outcome).toBeInstanceOf(Failure);
    };
    await fc.assert(fc.asyncProperty(fc.array(part, { maxLength: 6 }), reachesNoSecret), { seed: 1, numRuns: 300 });
  });

  test("a missing file, a folder and a huge file are refused with the cause", async () => {
    await expect(read("nothing.jpg")).rejects.toThrow('There is no file "nothing.jpg"');
    await expect(read("sub")).rejects.toThrow("is not a file");
    await expect(read("huge")).rejects.toThrow("too large: the limit is 50 MB");
  });

  test.skipIf(process.platform === "win32")("a named pipe is refused without waiting for a writer", async () => {
    execFileSync("mkfifo", [join(base, "inbox/pipe")]);
    await expect(read("pipe")).rejects.toThrow("is not a file");
  });

  test("the roots are the setting's, or else a private inbox", async () => {
    const [inbox] = await fileRoots({}, join(base, "person"));
    expect(inbox).toBe(join(base, "person/inbox"));
    expect((await stat(inbox)).mode & 0o077).toBe(0);
    const rootsFor = (HOMEBOX_MCP_FILE_ROOTS: string) => fileRoots({ HOMEBOX_MCP_FILE_ROOTS }, base);
    expect(await rootsFor(`${base}/a/, ~/Scans`)).toEqual([join(base, "a"), join(homedir(), "Scans")]);
    await expect(rootsFor("photos")).rejects.toThrow("takes whole paths");
  });
});

describe("addresses", () => {
  test.each(
    `0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.192 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1
    64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1 0x7f.1 localhost`.split(/\s+/),
  )("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(["1.2.3.4", "172.32.0.1", "2a00::1", "::ffff:1.2.3.4", "64:ff9b::102:304"])("%s is public", (address) =>
    expect(isPublicAddress(address)).toBe(true),
  );
});

describe("URLs", () => {
  /** All on loopback: 127.0.0.1 plays the internet, and 127.0.0.2 the home network. */
  const network: Network = {
    allows: (address) => address === "127.0.0.1",
    lookup(name, { all }, done) {
      const known = { "shop.test": ["127.0.0.1"], "both.test": ["127.0.0.1", "127.0.0.2"] };
      const found = (known[name] ?? ["127.0.0.2"]).map((address) => ({ address, family: 4 }));
      setImmediate(done, null, all ? found : found[0].address, 4);
    },
  };
  const limits = { maxBytes: 100_000, timeoutMs: 10_000, network };

  async function site(answer: RequestListener = (_, response) => response.end("file")) {
    const seen = { connections: 0 };
    const server = createServer(answer).on("connection", () => seen.connections++);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => {
      server.close().closeAllConnections();
    });
    const { port } = server.address() as AddressInfo;
    return { url: `http://shop.test:${port}`, port, seen };
  }

  test("by default loopback is refused in every spelling, before any connection", async () => {
    const { port, seen } = await site();
    for (const host of ["127.0.0.1", "localhost", "127.1", "2130706433", "0x7f000001", "[::1]", "[::ffff:127.0.0.1]"]) {
      for (const scheme of ["http", "https"]) {
        const url = `${scheme}://${host}:${port}/a`;
        await expect(readSource(url, { roots: [] }), url).rejects.toThrow("private address");
      }
    }
    expect(seen.connections).toBe(0);
  });

  test("a name with any private address is refused", async () => {
    const { port, seen } = await site();
    for (const host of ["nas.test", "both.test"]) {
      await expect(fetchPublic(`http://${host}:${port}/`, limits)).rejects.toThrow(`${host} is a private address`);
    }
    expect(seen.connections).toBe(0);
  });

  test.each([
    ["http://nas.test:1/", "private address"],
    ["http://127.0.0.2:1/", "private address"],
    ["file:///nothing", "not a valid http or https address"],
    ["/again", "redirects more than 5 times"],
  ])("a redirect to %s is refused", async (location, cause) => {
    const { url } = await site((_, response) => response.writeHead(302, { location }).end());
    await expect(fetchPublic(url, limits)).rejects.toThrow(cause);
  });

  test("a name is checked anew for each connection", async () => {
    const { url, seen } = await site((_, response) => response.writeHead(307, { location: "/next" }).end());
    const answers = ["shop.test", "nas.test"];
    const changing = { ...network, lookup: (_name, ...rest) => network.lookup(answers.shift() ?? "", ...rest) };
    await expect(fetchPublic(url, { ...limits, network: changing })).rejects.toThrow("private address");
    expect(seen.connections).toBe(1);
  });

  test.each([
    [{}, "User guide.pdf"],
    [{ "content-disposition": 'attachment; filename="../a; b.pdf"' }, "a; b.pdf"],
    [{ "content-disposition": "attachment; filename=c.pdf; size=4" }, "c.pdf"],
    [{ "content-disposition": "attachment; filename=x.pdf; filename*=UTF-8''K%C3%BCche.pdf" }, "Küche.pdf"],
  ])("a download follows redirects, and takes its name from %j", async (headers, name) => {
    const { url } = await site((request, response) => {
      if (request.url === "/short") response.writeHead(301, { location: "/docs/User%20guide.pdf?v=2" }).end();
      else response.writeHead(200, { ...headers, "content-encoding": "gzip" }).end(gzipSync("file"));
    });
    expect(await readSource(`${url}/short`, { roots: [], network })).toEqual({ name, bytes: Buffer.from("file") });
  });

  test.each<[string, RequestListener]>([
    ["announced", (_, response) => response.writeHead(200, { "content-length": 1e9 }).flushHeaders()],
    [
      "endless",
      (_, response) => response.on("drain", () => response.write(Buffer.alloc(1e6))).write(Buffer.alloc(1e6)),
    ],
    ["zipped", (_, response) => response.setHeader("content-encoding", "gzip").end(gzipSync(Buffer.alloc(1e7)))],
  ])("a body past the limit is refused: %s", async (_, answer) => {
    await expect(fetchPublic((await site(answer)).url, limits)).rejects.toThrow("too large");
  });

  test("a body that stalls or breaks off is an error, never part of a file", async () => {
    const stalled = await site((_, response) => response.write("a"));
    await expect(fetchPublic(stalled.url, { ...limits, timeoutMs: 100 })).rejects.toThrow("not done within 0.1 s");
    const cut = await site((_, response) =>
      response.setHeader("content-length", 9).write("a", () => response.destroy()),
    );
    await expect(fetchPublic(cut.url, limits)).rejects.toThrow("Cannot fetch from shop.test");
  });

  test("a refusal, a web page and a login in the URL are explained without the rest of the URL", async () => {
    const { url } = await site((request, response) =>
      response.writeHead(request.url === "/page" ? 200 : 403, { "content-type": "text/html" }).end("<html>"),
    );
    const problem = (source: string) => readSource(source, { roots: [], network }).catch((error) => error.message);
    expect(await problem(`${url}/page`)).toContain("a web page, not a file");
    expect(await problem(`${url}/a?token=hush`)).toMatch(/^(?!.*hush).*status 403/);
    expect(await problem(url.replace("//", "//me:hush@"))).toBe("The URL must not hold a user name or password.");
  });
});
