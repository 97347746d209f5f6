// One toolbar, for the field that last had the focus.
import { addFiles, addFormula, addTable, editCaption } from "./inserting.js";
import { attempt } from "./server.js";

const toolbar = document.getElementById("toolbar");
const picker = document.getElementById("file");
const buttons = [...toolbar.querySelectorAll("button")];
let editor;

function pick(accept) {
  Object.assign(picker, { accept, value: "" }).click();
}

const actions = {
  addTable,
  addFormula,
  caption: editCaption,
  addPicture: () => pick("image/png,image/jpeg,image/gif,image/webp,image/bmp,image/tiff"),
  addRecording: () => pick(".mp3,.m4a,.ogg,.wav,.mp4,.webm"),
};
const isSwitch = (tool) => tool in editor.schema.marks || tool in editor.schema.nodes;

export function follow(focused) {
  editor = focused;
  for (const button of buttons) {
    const { tool } = button.dataset;
    if (isSwitch(tool)) button.setAttribute("aria-pressed", editor.isActive(tool));
  }
  document.getElementById("table-tools").hidden = !editor.isActive("table");
  if (!reachable().some((button) => button.tabIndex === 0)) makeStop(buttons[0]);
}

const reachable = () => buttons.filter((button) => !button.closest("[hidden]"));

function makeStop(chosen) {
  for (const button of buttons) button.tabIndex = button === chosen ? 0 : -1;
}

toolbar.addEventListener("mousedown", (event) => event.preventDefault());
toolbar.addEventListener("click", ({ target }) => {
  const tool = target.closest("button")?.dataset.tool;
  if (!tool) return;
  if (tool in actions) return attempt(() => actions[tool](editor));
  const command = isSwitch(tool) ? `toggle${tool[0].toUpperCase()}${tool.slice(1)}` : tool;
  editor.view.focus();
  editor.commands[command](tool === "heading" ? { level: 3 } : undefined);
});
toolbar.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const shown = reachable();
  if (event.key === "Escape") editor.view.focus();
  if (!step) return;
  const next = shown.at((shown.indexOf(event.target) + step) % shown.length);
  makeStop(next);
  next.focus();
});
document.addEventListener("keydown", ({ key, altKey }) => {
  if (altKey && key === "F10") toolbar.querySelector('[tabindex="0"]').focus();
});
picker.addEventListener("change", () => attempt(() => addFiles(editor, [...picker.files])));
