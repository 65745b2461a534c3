import { expect, test } from "vitest";
import { dropSecrets, scrub } from "../../src/base/secrets.ts";

test.each([
  "password=hunter2 user=me",
  'level=info msg="login failed: password=hunter2"',
  '{"client_secret": "a hunter2 b"}',
  String.raw`{"log":"{\"token\":\"hunter2\"}"}`,
  "GET /api/camera_proxy/camera.door?width=3&token=hunter2",
  "Authorization: Bearer hunter2",
  "Authorization: Basic hunter2",
  "X-Api-Key: hunter2",
  "redis-server --requirepass hunter2",
  "postgres://me:p@hunter2@localhost/db",
  "POST /api/webhook/hunter2hunter2",
  "eyJhbGciOiJIUzI1NiJ9.hunter2.sig",
  "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n-----END OPENSSH PRIVATE KEY-----",
  "POST https://localhost/bot1234567890:AAhunter2hunter2hunter2hunter2hunter2/sendMessage",
  "notify https://hooks.chat.example/services/T01/B02/hunter2",
  "https://ping.example/5f1c2a9e-0b7d-4c3a-hunter2-91d2c7e6a8b4",
  "cloning with ghp_hunter2hunter2hunter2hunter2",
  "curl -s -u admin:hunter2 localhost",
  "curl -fsSu 'admin:a hunter2' localhost",
  "sshpass -p hunter2 ssh nas",
  "mysqldump -u root -phunter2 db",
  "redis-cli -h localhost -a hunter2 ping",
  "A temporary password is provided for this session: hunter2",
  "The admin password is hunter2",
])("hidden in %j", (text) => expect(scrub(text)).not.toContain("hunter2"));

test.each([
  "12:30:01 GET http://localhost:80/a?b=c 200",
  "user=me author: someone keyboard=us",
  "3 tests passed: all",
  "input.bypass.voltage=230",
  "mkdir -p data && ssh -p 2222 nas",
  "curl -s localhost",
  "the token is expired",
  "see https://docs.example/how-to-upgrade-from-version-2-to-version-3",
])("%j is left alone", (text) => expect(scrub(text)).toBe(text));

test("hiding one secret does not hide the name of the next", () => {
  expect(scrub("random password: Xy7k", ["password"])).toBe("random [hidden]: [hidden]");
});

test("structured data loses secrets by name at any depth, and keeps switches", () => {
  const data = { db: [{ adminPw: 1234, port: 5432 }], env: [{ name: "API_TOKEN", value: "x" }], password_login: false };
  expect(dropSecrets(data)).toEqual({
    db: [{ adminPw: "[hidden]", port: 5432 }],
    env: [{ name: "API_TOKEN", value: "[hidden]" }],
    password_login: false,
  });
});
