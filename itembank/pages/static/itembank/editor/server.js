// Requests to the server, and the line in which their trouble shows.
export const root = document.getElementById("editor");
export const start = JSON.parse(document.getElementById("start").textContent);

export class Refusal extends Error {}

export function say(element, text) {
  element.textContent = text ?? "";
  element.hidden = !text;
}

export const complain = (text) => say(document.getElementById("problem"), text);

export const fill = (text, values) => text.replace(/{(\w+)}/g, (_, name) => values[name]);

// Signing in again changes the token, so the cookie has the newest.
const token = () => document.cookie.match(/\bitembank_csrf=(\w+)/)?.[1] ?? root.dataset.token;

export async function post(url, body, options = {}) {
  try {
    const headers = { "X-CSRFToken": token() };
    return await (await fetch(url, { method: "POST", headers, body, ...options })).json();
  } catch {
    throw new Refusal(root.dataset.offline);
  }
}

export async function call(service, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const reply = await post(root.dataset[service], body);
  if (reply.refusal) throw new Refusal(reply.refusal);
  return reply;
}

// For work that the user set off: a refusal is shown, and not thrown.
export async function attempt(work) {
  try {
    complain("");
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    complain(error.message);
  }
}
