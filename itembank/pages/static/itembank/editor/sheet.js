// The form, as a function that reads the sheet from it.
import { Entries, RichField, plainField } from "./fields.js";
import { follow } from "./toolbar.js";

const byId = (id) => document.getElementById(id);
const letter = (n) => String.fromCharCode(65 + n);
const idOrNull = (text) => (text ? +text : null);

export function openSheet(sheet) {
  const pages = new Entries("page", sheet.pages, { least: 1, most: 50, bare: false });
  pages.fillUp();
  follow(pages.all[0].field.editor);
  const readers = {
    title: plainField("title", sheet.title),
    // An item whose wording is kept elsewhere has no page, though the editor offers one.
    pages: () => (sheet.pages.length || pages.values.join("|") ? pages.values : []),
    ...(byId("question") && itemFields(sheet)),
  };
  return () => ({ ...sheet, ...readAll(readers) });
}

const readAll = (readers) =>
  Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, read()]));

function itemFields(sheet) {
  const readers = { answer: answerFields(sheet.answer) };
  for (const name of ["subdomain", "demand", "stimulus"]) {
    readers[name] = plainField(name, sheet[name], idOrNull);
  }
  for (const name of ["question", "instruction"]) {
    const label = byId(name).previousElementSibling.textContent;
    const field = new RichField(byId(name), sheet[name], { label });
    readers[name] = () => field.value;
  }
  byId("subdomain").addEventListener("input", offerDemands);
  offerDemands();
  return readers;
}

// Only those of the chosen subdomain's domain.
function offerDemands() {
  const domain = byId("subdomain").selectedOptions[0]?.parentElement.dataset.domain;
  const demand = byId("demand");
  for (const group of demand.querySelectorAll("optgroup")) {
    group.hidden = group.disabled = Boolean(domain) && group.dataset.domain !== domain;
  }
  if (demand.selectedOptions[0]?.parentElement.hidden) demand.value = "";
}

function answerFields(answer) {
  const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
  const readers = {
    format: plainField("format", answer.format),
    accepted: plainField("accepted", answer.accepted, lines, (texts) => texts.join("\n")),
    points: plainField("points", answer.points, (text) => Math.min(Math.trunc(+text), 999)),
  };
  for (const name of ["partial_credit", "tolerance", "case_sensitive", "unit"]) {
    readers[name] = plainField(name, answer[name]);
  }
  const choices = new Choices(answer);
  const show = () => {
    const format = byId("format").value;
    for (const part of document.querySelectorAll("[data-formats]")) {
      part.hidden = !part.dataset.formats.split(" ").includes(format || "none");
    }
    choices.show(format);
  };
  byId("format").addEventListener("input", show);
  show();
  return () => ({ ...readAll(readers), ...choices.value });
}

// The key follows its option wherever that is moved.
class Choices {
  constructor({ format, options, rows, key }) {
    const tick = () => Object.assign(document.createElement("input"), { type: "checkbox", name: "key" });
    const onChange = () => this.offerColumns();
    this.options = new Entries("option", options, { least: 2, most: 26, mark: letter, equip: tick, onChange });
    this.rows = new Entries("row", rows, { least: 1, most: 50, equip: () => this.chooser(), onChange });
    this.columnOf = new Map();
    if (format === "matrix") this.rows.all.forEach((row, n) => this.columnOf.set(row.key, this.options.all[key[n]]));
    else this.options.all.forEach((option, n) => (option.key.checked = key.includes(n)));
  }

  chooser() {
    const select = document.createElement("select");
    select.addEventListener("input", () => this.columnOf.set(select, this.options.all[select.selectedIndex - 1]));
    return select;
  }

  offerColumns() {
    for (const { key } of this.options.all) {
      key.type = this.format === "single_choice" ? "radio" : "checkbox";
      key.hidden = this.format === "matrix";
    }
    for (const { key } of this.rows.all) {
      key.replaceChildren(new Option("?"), ...this.options.all.map((_, n) => new Option(letter(n))));
      key.selectedIndex = this.options.all.indexOf(this.columnOf.get(key)) + 1;
    }
  }

  show(format) {
    this.format = format;
    // Of several right options, none is the obvious single one.
    const ticked = this.options.all.filter(({ key }) => key.checked);
    if (format === "single_choice" && ticked.length > 1) for (const { key } of ticked) key.checked = false;
    if (format.endsWith("choice") || format === "matrix") this.options.fillUp();
    if (format === "matrix") this.rows.fillUp();
    this.offerColumns();
  }

  get value() {
    const key =
      this.format === "matrix"
        ? this.rows.all.map(({ key }) => (key.selectedIndex > 0 ? key.selectedIndex - 1 : null))
        : this.options.all.flatMap(({ key }, n) => (key.checked ? [n] : []));
    return { options: this.options.values, rows: this.rows.values, key };
  }
}
