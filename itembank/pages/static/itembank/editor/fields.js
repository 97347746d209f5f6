// Each field gives back exactly the value that it was given until someone changes it.
import { Editor, Extension } from "../../django_prose_editor/editor.js";
import { addFormula, editSelected, noteCopy, receive } from "./inserting.js";
import { extensions, serialise } from "./schema.js";
import { attempt, fill } from "./server.js";
import { follow } from "./toolbar.js";

const form = document.getElementById("sheet");
export const announce = () => form.dispatchEvent(new Event("input"));

function openSelected(editor) {
  const isAtom = Boolean(editor.state.selection.node?.isInline);
  if (isAtom) attempt(() => editSelected(editor));
  return isAtom;
}

const Keys = Extension.create({
  name: "keys",
  priority: 1000,
  addKeyboardShortcuts: () => ({
    Enter: ({ editor }) => openSelected(editor),
    "Alt-=": ({ editor }) => Boolean(attempt(() => addFormula(editor))),
  }),
});

export class RichField {
  constructor(element, html, { label = "", bare = false }) {
    Object.assign(this, { html, bare, label });
    const editor = (this.editor = new Editor({
      element,
      content: html,
      extensions: [...extensions, Keys],
      injectCSS: false,
      // In 2*3*4 or "1. May", the signs mean themselves.
      enableInputRules: false,
      enablePasteRules: false,
      onUpdate: announce,
      onTransaction: () => editor.view.hasFocus() && follow(editor),
      onFocus: () => follow(editor),
      editorProps: {
        attributes: () => ({ role: "textbox", "aria-multiline": "true", "aria-label": this.label }),
        handleDoubleClickOn: (_view, _position, node, at) =>
          node.isInline && editor.commands.setNodeSelection(at) && openSelected(editor),
        handleDOMEvents: {
          paste: (_view, event) => receive(editor, event, event.clipboardData),
          drop(view, event) {
            const place = view.posAtCoords({ left: event.clientX, top: event.clientY });
            if (view.dragging) return false;
            if (place) editor.commands.setTextSelection(place.pos);
            return receive(editor, event, event.dataTransfer);
          },
        },
      },
    }));
    for (const name of ["copy", "cut"]) element.addEventListener(name, noteCopy);
    this.untouched = serialise(editor, bare);
  }

  get value() {
    const now = serialise(this.editor, this.bare);
    return now === this.untouched ? this.html : now;
  }

  rename(label) {
    this.label = label;
    this.editor.view.setProps({});
  }
}

// An input, as a function that reads it.
export function plainField(id, value, read = (text) => text, write = (given) => given ?? "") {
  const input = document.getElementById(id);
  const property = input.type === "checkbox" ? "checked" : "value";
  input[property] = write(value);
  const untouched = input[property];
  return () => (input[property] === untouched ? value : read(input[property]));
}

// Pages, options or rows: rich fields that can be added, moved and removed.
export class Entries {
  constructor(id, values, { least, most, bare = true, mark = (n) => n + 1, equip, onChange }) {
    Object.assign(this, { least, most, bare, mark, equip, onChange, all: [], removed: [] });
    this.list = document.getElementById(`${id}s`);
    this.adder = document.getElementById(`add-${id}`);
    this.adder.addEventListener("click", () => {
      const entry = this.add("");
      this.changed();
      entry.field.editor.view.focus();
    });
    this.undoer = document.getElementById("undoer").content.firstElementChild.cloneNode(true);
    this.adder.after(this.undoer);
    this.undoer.addEventListener("click", () => {
      const [entry, place] = this.removed.pop();
      this.all.splice(place, 0, entry);
      this.changed();
      entry.field.editor.view.focus();
    });
    for (const html of values) this.add(html);
    this.relabel();
  }

  get values() {
    return this.all.map((entry) => entry.field.value);
  }

  add(html) {
    const element = document.getElementById("entry").content.firstElementChild.cloneNode(true);
    this.list.append(element);
    const entry = { element, field: new RichField(element.querySelector(".rich"), html, { bare: this.bare }) };
    if (this.equip) element.querySelector(".slot").append((entry.key = this.equip()));
    for (const button of element.querySelectorAll("[data-move]")) {
      button.addEventListener("click", () => this.move(entry, +button.dataset.move, button));
    }
    this.all.push(entry);
    return entry;
  }

  fillUp() {
    while (this.all.length < this.least) this.add("");
    this.relabel();
  }

  // A step of 0 removes the entry.
  move(entry, step, button) {
    const place = this.all.indexOf(entry);
    this.all.splice(place, 1);
    if (step) this.all.splice(place + step, 0, entry);
    else if (entry.field.value) this.removed.push([entry, place]);
    this.changed();
    if (step && !button.disabled) button.focus();
    else (step ? entry : (this.all[place] ?? this.all.at(-1))).field.editor.view.focus();
  }

  changed() {
    this.list.replaceChildren(...this.all.map(({ element }) => element));
    this.relabel();
    this.onChange?.();
    announce();
  }

  relabel() {
    const { only, label, key } = this.list.dataset;
    const count = this.all.length;
    this.all.forEach((entry, n) => {
      const name = only && count === 1 ? only : fill(label, { n: this.mark(n) });
      entry.element.querySelector(".name").textContent = only ? name : this.mark(n);
      entry.field.rename(name);
      entry.key?.setAttribute("aria-label", fill(key, { name }));
      for (const button of entry.element.querySelectorAll("[data-move]")) {
        button.title = button.ariaLabel = fill(button.dataset.label, { name });
        button.disabled = { "-1": n === 0, 1: n === count - 1, 0: count <= this.least }[button.dataset.move];
      }
    });
    this.adder.hidden = count >= this.most;
    this.undoer.hidden = this.adder.hidden || !this.removed.length;
  }
}
