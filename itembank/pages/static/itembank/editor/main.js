// Keeps the server up to date with the form, and shows what it makes of it.
import { ask } from "./dialogs.js";
import { parse } from "./schema.js";
import { attempt, complain, post, root, say, start } from "./server.js";
import { openSheet } from "./sheet.js";

// Milliseconds. Typing is kept for its author at once; each save into the draft stays in its history.
const KEEP_AFTER = 700;
const AUTOSAVE_AFTER = 3000;
const AUTOSAVE_EVERY = 30_000;
const RETRY_AFTER = 5000;

const byId = (id) => document.getElementById(id);
const read = openSheet(start.sheet);
root.hidden = false; // until now, typing would have been overwritten
const shown = {};
let { base, copy } = start;
let kept = JSON.stringify(read()); // what the server has
let queue = Promise.resolve();
let [busy, leaving, lastAutosave] = [false, false, 0];
let keepTimer, autosaveTimer;

const isKept = () => JSON.stringify(read()) === kept;
const message = (action, more) => ({ action, sheet: read(), base, copy, ...more });

// One request at a time, since each names the working copy that the one before made.
function send(action, more = {}) {
  const sending = queue.then(async () => {
    if (leaving) return {};
    busy = true;
    const sent = message(action, more);
    const reply = await post(location.href, JSON.stringify(sent)).finally(() => (busy = false));
    if (reply.base !== base && action === "autosave") lastAutosave = Date.now();
    if (action !== "look" && (!reply.refusal || (reply.copy ?? copy) !== copy)) kept = JSON.stringify(sent.sheet);
    ({ base = base, copy = copy } = reply);
    leaving = Boolean(reply.next) || action === "discard";
    show(reply);
    return reply;
  });
  queue = sending.catch(() => {});
  return sending;
}

function show(reply) {
  if (reply.refusal) complain(reply.refusal);
  if ("preview" in reply) {
    update("preview", reply.preview);
    update("hints", reply.hints);
    say(byId("news"), reply.news);
    byId("trying").hidden = !byId("preview").querySelector("input, textarea");
  }
  byId("score").innerHTML = reply.score ?? byId("score").innerHTML;
  const { dataset } = byId("state");
  say(byId("state"), !isKept() ? dataset.typing : copy ? dataset.kept : base ? dataset.saved : "");
  byId("discard").hidden = !copy;
  // A new item has no address of its own yet, so reloading finds it by its working copy.
  const band = location.search.match(/&band=\d/) ?? ""; // the new item gets it when it is saved
  if (copy && location.pathname.endsWith("/new-item/")) history.replaceState(null, "", `?resume=${copy}${band}`);
}

// Pictures and players that are already there stay, so that nothing flickers or loads again.
function update(id, html) {
  if (shown[id] === html) return;
  shown[id] = html;
  const fresh = parse(html);
  const there = [...byId(id).querySelectorAll("[src]")];
  const staying = [...fresh.querySelectorAll("[src]")].flatMap((element) => {
    const place = there.findIndex((old) => old.isEqualNode(element));
    if (place < 0) return [];
    const mark = new Text();
    element.replaceWith(mark);
    return [[mark, there.splice(place, 1)[0]]];
  });
  byId(id).replaceChildren(...fresh.childNodes);
  for (const [mark, old] of staying) mark.replaceWith(old);
}

async function sendQuietly(action) {
  try {
    await send(action);
    if (byId("problem").textContent === root.dataset.offline) complain("");
  } catch (error) {
    complain(error.message);
    keepSoon(RETRY_AFTER);
  }
}

// Also while the typing goes on.
function keepSoon(delay) {
  keepTimer ??= setTimeout(async () => {
    await queue;
    keepTimer = null;
    sendQuietly("keep");
  }, delay);
}

function typed() {
  if (isKept() && !busy) return;
  say(byId("state"), byId("state").dataset.typing);
  byId("score").replaceChildren();
  keepSoon(KEEP_AFTER);
  clearTimeout(autosaveTimer);
  const pause = Math.max(AUTOSAVE_AFTER, lastAutosave + AUTOSAVE_EVERY - Date.now());
  autosaveTimer = setTimeout(sendQuietly, pause, "autosave");
}

async function save() {
  clearTimeout(autosaveTimer);
  for (let answers = {}; answers; ) {
    const reply = await send("save", { answers });
    if (reply.next) location.assign(reply.next);
    if (!reply.question) return;
    byId("question-dialog").querySelector("form").innerHTML = reply.question;
    answers = await ask("question");
  }
}

byId("sheet").addEventListener("input", typed);
byId("sheet").addEventListener("submit", (event) => event.preventDefault());
byId("save").addEventListener("click", () => attempt(save));
byId("discard").addEventListener("click", () =>
  attempt(async () => {
    if (!(await ask("discard"))) return;
    await send("discard");
    location.assign(location.pathname);
  }),
);
byId("trial").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(() => send("look", { tried: String(new URLSearchParams(new FormData(event.target))) }));
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  sendQuietly("autosave");
});
addEventListener("beforeunload", (event) => leaving || isKept() || event.preventDefault());
addEventListener("pagehide", () => {
  if (leaving || busy || !copy || !autosaveTimer) return;
  post(location.pathname, JSON.stringify(message("autosave")), { keepalive: true }).catch(() => {});
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
sendQuietly("look");
