import { createHash } from "node:crypto";

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A page to send, as the parts of a response. */
export interface Html {
  html: string;
  headers: Record<string, string>;
}

export interface Page {
  title: string;
  style: string;
  /** HTML, in which users' text is escaped already. */
  body: string;
  script?: string;
  /** What else the page needs of its content security policy. */
  policy?: string[];
}

/** A page for a phone, with headers that let it run only its own style and script, and never in a frame. */
export function htmlPage({ title, style, body, script, policy = [] }: Page): Html {
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${style}</style>
${body}
${script ? `<script type="module">${script}</script>` : ""}
</html>`;
  const own = [`style-src ${hashOf(style)}`, ...(script ? [`script-src ${hashOf(script)}`] : [])];
  const directives = ["default-src 'none'", ...own, ...policy, "base-uri 'none'", "frame-ancestors 'none'"];
  return {
    html,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": directives.join("; "),
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    },
  };
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
