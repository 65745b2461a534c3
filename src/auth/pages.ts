import { isLoopback } from "../base/addresses.ts";
import { escapeHtml, type Html, htmlPage } from "../base/html.ts";
import { clip } from "../base/text.ts";

const STYLE = `
:root { color-scheme: light dark; --accent: #2f6b4f; --line: #8886 }
* { box-sizing: border-box }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 27rem; margin: 0 auto; padding: 1.25rem; overflow-wrap: anywhere }
h1 { font-size: 1.3rem; line-height: 1.25; margin: .25rem 0 .75rem }
fieldset { border: 0; padding: 0; margin: 1rem 0; min-width: 0 }
legend, summary { font-weight: 600; padding: .25rem 0 }
label { display: block; margin: .5rem 0 }
label:has([type=radio]) { display: flex; gap: .6rem; align-items: baseline; padding: .55rem .7rem; border: 1px solid var(--line); border-radius: .5rem }
label:has(:checked) { border-color: var(--accent); outline: 1px solid var(--accent) }
input { accent-color: var(--accent) }
input:not([type=radio]), button { width: 100%; padding: .65rem; font: inherit; border: 1px solid var(--line); border-radius: .5rem }
button { margin-top: .6rem; background: none; cursor: pointer }
button:first-of-type { background: var(--accent); border-color: var(--accent); color: #fff; font-weight: 600 }
small { display: block; opacity: .8 }
[role=alert] { padding: .65rem; border-left: 4px solid #c33; background: #c332 }`;

export const NOT_ADMITTED =
  "This account may not use this server. Its owner can add your email address, spelt exactly as in your Homebox profile.";

export interface Consent {
  clientName: string;
  /** The site that publishes the client's description. Any other client chose its own name. */
  publisher?: string;
  redirectUri: string;
  canWrite: boolean;
  /** What was entered before, shown again with `problem`. */
  retry?: { problem: string; email: string; write: boolean; usedKey: boolean };
}

function page(title: string, body: string): Html {
  const { html, headers } = htmlPage({ title, style: STYLE, body: `<main>${body}</main>` });
  // With no referrer at all, a browser would send the form without the `Origin` that is checked.
  return { html, headers: { ...headers, "referrer-policy": "same-origin" } };
}

export function errorPage(problem: string): Html {
  return page(
    "Sign-in failed",
    `<h1>Sign-in failed</h1><p role="alert">${escapeHtml(problem)}</p><p>Go back to your assistant and connect again.</p>`,
  );
}

const WHAT_NEXT = "<p>Go back to your assistant. If it is not connected, connect again from there.</p>";

/** For someone who comes back to a form on which they signed in. */
export function signedInPage(): Html {
  return page("Already signed in", `<h1>You have already signed in</h1>${WHAT_NEXT}`);
}

/** For a form whose sign-in has expired from the store. That sign-in may have succeeded. */
export function closedPage(): Html {
  const why = "<p>It has been used, has expired, or was opened in another browser.</p>";
  return page("Page closed", `<h1>This page is closed</h1>${why}${WHAT_NEXT}`);
}

/** A name that a stranger may have chosen, kept short and free of invisible characters. */
export function plainName(name: string): string {
  return clip(name.replace(/[\p{Cc}\p{Cf}\s]+/gu, " ").trim(), 60);
}

function destination(redirectUri: string): string {
  const { protocol, host, hostname } = new URL(redirectUri);
  const isWeb = /^https?:$/.test(protocol);
  const shown = `<strong>${escapeHtml(isWeb ? host : `${protocol}//${clip(host, 60)}`)}</strong>`;
  return isWeb && !isLoopback(hostname) ? shown : `an app on this device (${shown})`;
}

export function consentPage({ clientName, publisher, redirectUri, canWrite, retry }: Consent): Html {
  const choice = (value: string, checked: boolean, title: string, detail: string): string =>
    `<label><input type="radio" name="access" value="${value}"${checked ? " checked" : ""}><span>${title}<small>${detail}</small></span></label>`;
  const write = canWrite && retry?.write === true;
  return page(
    "Connect to Homebox",
    `<h1>Connect <bdi>${escapeHtml(plainName(clientName))}</bdi> to your Homebox?</h1>
<p>${publisher ? `This app is described by <strong>${escapeHtml(publisher)}</strong>. ` : ""}Access goes to ${destination(redirectUri)}.
Go on only if you started this yourself and know that address.</p>
${retry ? `<p role="alert">${escapeHtml(retry.problem)}</p>` : ""}
<form method="post">
<fieldset><legend>What it may do</legend>
${choice("read", !write, "Read only", "Search, view and report")}
${canWrite ? choice("write", write, "Read and write", "Also add, change and remove things") : ""}
</fieldset>
<fieldset><legend>Your Homebox account</legend>
<label>Email <input name="email" inputmode="email" autocomplete="username" autocapitalize="none" value="${escapeHtml(retry?.email ?? "")}"></label>
<label>Password <input name="password" type="password" autocomplete="current-password"></label>
<small>The password is not kept. It is traded for an API key, which you can revoke in your Homebox profile.</small>
<details${retry?.usedKey ? " open" : ""}><summary>Use an API key instead</summary>
<label>API key <input name="apiKey" type="password" autocomplete="off"></label>
</details>
</fieldset>
<button name="answer" value="allow">Allow</button>
<button name="answer" value="deny">Cancel</button>
</form>`,
  );
}
