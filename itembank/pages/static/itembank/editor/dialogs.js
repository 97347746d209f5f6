import { Refusal, call, say } from "./server.js";

// Shows the dialog with `values` in its fields. Gives what they then hold, or null if cancelled.
export function ask(id, values = {}) {
  const dialog = document.getElementById(`${id}-dialog`);
  const form = dialog.querySelector("form");
  for (const [name, value] of Object.entries(values)) {
    const input = form.elements[name];
    if (input) input[input.type === "checkbox" ? "checked" : "value"] = value ?? "";
  }
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const answer = () => resolve(dialog.returnValue ? Object.fromEntries(new FormData(form)) : null);
    dialog.addEventListener("close", answer, { once: true });
  });
}

const dialog = document.getElementById("formula-dialog");
const source = document.getElementById("latex");
let mathField;

// MathLive is large, so it loads with the first formula.
async function makeMathField() {
  const folder = new URL("../../vendor/mathlive/", import.meta.url);
  const { MathfieldElement } = await import(new URL("mathlive.min.mjs", folder));
  Object.assign(MathfieldElement, {
    fontsDirectory: new URL("fonts", folder).href,
    soundsDirectory: null,
    computeEngine: null,
    decimalSeparator: (0.5).toLocaleString(document.documentElement.lang).includes(",") ? "," : ".",
  });
  const field = new MathfieldElement();
  const holder = document.getElementById("formula-field");
  holder.append(field);
  Object.assign(field, { mathVirtualKeyboardPolicy: "manual", popoverPolicy: "off", menuItems: [] });
  field.addEventListener("input", () => (source.value = field.getValue("latex-expanded")));
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") dialog.close();
    if (key === "Enter" && field.mode !== "latex") dialog.querySelector(".primary").click();
  }, { capture: true });
  source.addEventListener("input", () => field.setValue(source.value, { silenceNotifications: true }));
  document.getElementById("symbols").addEventListener("click", ({ target }) => {
    if (target.dataset.latex) field.insert(target.dataset.latex, { focus: true });
  });
  return field;
}

// New MathML, or null. A formula that nobody changed stays exactly as it came.
export async function askFormula(mathml) {
  const field = await (mathField ??= makeMathField());
  const before = {
    latex: mathml ? (await call("formula", { mathml })).latex.replace(/\n/g, " ") : "",
    display: /^<math[^>]* display="block"/.test(mathml ?? ""),
  };
  const problem = dialog.querySelector(".notice");
  say(problem, "");
  for (let values = before; ; ) {
    const asking = ask("formula", values);
    field.setValue(values.latex, { silenceNotifications: true });
    field.focus();
    const given = await asking;
    if (!given?.latex.trim()) return null;
    values = { latex: given.latex, display: "display" in given };
    if (values.latex === before.latex && values.display === before.display) return null;
    try {
      return (await call("formula", values)).mathml;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(problem, error.message);
    }
  }
}
