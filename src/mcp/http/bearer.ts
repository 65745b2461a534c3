import { createHash, timingSafeEqual } from "node:crypto";

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
}

/** A check that takes the same time whatever is offered. */
export function matcherOf(secret: string): (offered: string | undefined) => boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digest(secret);
  return (offered) => offered !== undefined && timingSafeEqual(digest(offered), expected);
}

export function unauthorized(challenge = "Bearer"): Response {
  return Response.json({ error: "unauthorized" }, { status: 401, headers: { "www-authenticate": challenge } });
}
