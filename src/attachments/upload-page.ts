import { formatSize, MAX_FILE_BYTES } from "../base/bytes.ts";
import { escapeHtml, htmlPage } from "../base/html.ts";

const STYLE = `
:root { color-scheme: light dark; font: 17px/1.4 system-ui, sans-serif; }
body { max-width: 30rem; margin: 0 auto; padding: 1.25rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; margin: 0 0 .25rem; }
p { margin: 0 0 1rem; }
label, #send { display: block; box-sizing: border-box; width: 100%; margin: .75rem 0; padding: .9rem; font: inherit;
  font-weight: 600; text-align: center; border: 2px solid #2e7d46; border-radius: .6rem; cursor: pointer; }
label:focus-within { outline: 2px solid; outline-offset: 2px; }
input { position: absolute; width: 1px; opacity: 0; }
#send { position: sticky; bottom: .75rem; background: #2e7d46; color: white; }
#send:disabled { background: #767676; border-color: #767676; cursor: default; }
fieldset, ul { margin: 0; padding: 0; border: 0; min-width: 0; }
li { display: flex; gap: .75rem; align-items: center; margin: .6rem 0; }
li img, li i { flex: none; width: 3.5rem; height: 3.5rem; object-fit: cover; border-radius: .4rem; background: #8884; }
li span { flex: 1; }
li button { flex: none; width: 2.75rem; height: 2.75rem; font-size: 1.4rem; border: 0; background: none; }
small { display: block; white-space: pre-line; }
.failed small { color: #e5484d; }
#status { font-weight: 600; margin-top: 1rem; }
figure { margin: 2rem auto; width: 14rem; text-align: center; }
@media (pointer: coarse) { figure { display: none; } }
[hidden] { display: none !important; }
`;

/** Sends one file a request, so that each has its own outcome. The last ends the link, unless one before it failed. */
const SCRIPT = `
const form = document.forms[0], send = form.elements.send, waiting = new Map();
const [list, template, outcome] = ["ul", "template", "#status"].map((one) => document.querySelector(one));
const refresh = () => {
  send.disabled = waiting.size === 0;
  send.textContent = waiting.size ? "Send " + waiting.size + (waiting.size > 1 ? " files" : " file") : "Send";
};
form.onchange = ({ target }) => {
  for (const file of target.files) {
    const row = template.content.firstElementChild.cloneNode(true);
    row.querySelector("b").textContent = file.name;
    const picture = row.querySelector("img");
    picture.onerror = () => picture.replaceWith(document.createElement("i"));
    picture.src = URL.createObjectURL(file);
    row.querySelector("button").onclick = () => { waiting.delete(row); row.remove(); refresh(); };
    waiting.set(row, file);
    list.append(row);
  }
  target.value = "";
  refresh();
};
const post = async (file, isLast) => {
  if (file.size > ${MAX_FILE_BYTES}) return [false, "Too large: the limit is ${formatSize(MAX_FILE_BYTES)}."];
  const body = new FormData();
  body.append("file", file);
  try {
    const response = await fetch(isLast ? "?" : "?more", { method: "POST", body });
    return [response.ok, response.status === 413 ? "Too large for the proxy before this server." : await response.text()];
  } catch {
    return [false, "No connection, or the link has expired."];
  }
};
form.onsubmit = async (event) => {
  event.preventDefault();
  const controls = form.querySelector("fieldset");
  controls.disabled = send.disabled = true;
  outcome.textContent = "";
  for (const [row, file] of [...waiting]) {
    const note = row.querySelector("small");
    row.className = "";
    note.textContent = "Sending…";
    const [isSent, text] = await post(file, waiting.size === 1);
    note.textContent = text;
    if (isSent) waiting.delete(row);
    else row.className = "failed";
    row.querySelector("button").hidden = isSent;
  }
  controls.disabled = false;
  refresh();
  if (waiting.size === 0) for (const part of document.querySelectorAll("label, #send, figure, #hint")) part.hidden = true;
  outcome.textContent = waiting.size ? "Not all were sent. Send again, or remove those in red." : "Done. Go back to your chat.";
};
refresh();
`;

/** `heading` is text. `qrSvg` is our own drawing, for a visitor at a computer. */
export function uploadPage(heading: string, qrSvg?: string): Response {
  const body = `<h1>${escapeHtml(heading)}</h1>
<p id="hint">Take or choose as many as you like, then send them together. The link works once.</p>
<form method="post" enctype="multipart/form-data">
  <fieldset>
    <label>Choose photos or files<input type="file" name="file" multiple></label>
    <label>Take a photo<input type="file" name="file" accept="image/*" capture="environment"></label>
    <ul></ul>
  </fieldset>
  <p id="status" role="status"></p>
  <button id="send" type="submit">Send</button>
</form>
${qrSvg ? `<figure>${qrSvg}<figcaption>Scan to use your phone</figcaption></figure>` : ""}
<template><li><img alt=""><span><b></b><small></small></span><button type="button" aria-label="Remove">×</button></li></template>`;
  const policy = ["img-src blob:", "connect-src 'self'", "form-action 'self'"];
  const { html, headers } = htmlPage({ title: "Add to Homebox", style: STYLE, script: SCRIPT, body, policy });
  return new Response(html, { headers });
}
