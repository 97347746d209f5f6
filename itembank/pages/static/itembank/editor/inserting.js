// Pictures, recordings, formulas and pasted text on their way into a field.
import { ask, askFormula } from "./dialogs.js";
import { parse } from "./schema.js";
import { Refusal, attempt, call, complain, fill, root, say, start } from "./server.js";

const describe = (type, attrs) => ask(type === "img" ? "img" : "recording", attrs);

export async function addFiles(editor, files) {
  for (const file of files) {
    const limit = start.megabytes[file.type.split("/")[0].replace("image", "img")] ?? start.megabytes.video;
    if (file.size > limit * 2 ** 20) {
      throw new Refusal(fill(root.dataset.tooLarge, { file: file.name, limit }));
    }
    const state = document.getElementById("state");
    const before = state.textContent;
    say(state, root.dataset.uploading);
    const { tag, src } = await call("upload", { file }).finally(() => say(state, before));
    const given = await describe(tag, { alt: "", width: "", title: "" });
    const attrs = { ...given, src, width: given?.width || null };
    if (given) editor.commands.insertContent({ type: tag, attrs });
    editor.view.focus();
  }
}

export async function addFormula(editor) {
  if (editor.state.selection.node?.type.name === "formula") return editSelected(editor);
  const mathml = await askFormula(null);
  if (mathml) editor.commands.insertContent({ type: "formula", attrs: { mathml } });
  editor.view.focus();
}

export async function editSelected(editor) {
  const { node, from } = editor.state.selection;
  let changes;
  if (node.type.name === "formula") {
    const mathml = await askFormula(node.attrs.mathml);
    changes = mathml && { mathml };
  } else if ((changes = await describe(node.type.name, node.attrs)) && "width" in changes) {
    changes.width ||= null;
    if (changes.width !== node.attrs.width) changes.height = null;
  }
  if (changes) editor.view.dispatch(editor.state.tr.setNodeMarkup(from, null, { ...node.attrs, ...changes }));
  editor.view.focus();
}

let copied = null; // what was last copied in this editor, which needs no cleaning

export function noteCopy({ clipboardData }) {
  copied = clipboardData.getData("text/html");
}

// Takes over a paste or drop that holds files or foreign HTML. Plain text needs no help.
export function receive(editor, event, data) {
  const html = data.getData("text/html");
  const files = [...data.files];
  if ((!html && !files.length) || (copied && html.includes(copied))) return false;
  event.preventDefault();
  // Programs add a picture of the copied text, and browsers some HTML to a copied picture.
  const words = html.replace(/<!--[^]*?-->|<(head|style)\b[^]*?<\/\1>|<[^>]*>|&nbsp;/gi, "").trim();
  if (files.length && !words && !html.includes("oMath")) {
    attempt(() => addFiles(editor, files));
    return true;
  }
  const fields = { html: new Blob([html]), rtf: new Blob([data.getData("text/rtf")]) };
  attempt(async () => {
    const clean = await call("paste", fields);
    editor.view.pasteHTML(clean.html);
    complain(clean.notes.join(" "));
  });
  return true;
}

export async function editCaption(editor) {
  const before = parse(editor.getAttributes("table").caption).textContent;
  const given = await ask("caption", { caption: before });
  if (given && given.caption !== before) {
    const caption = Object.assign(parse(""), { textContent: given.caption }).innerHTML;
    editor.commands.updateAttributes("table", { caption });
  }
  editor.view.focus();
}

export async function addTable(editor) {
  const given = await ask("table", { rows: 3, cols: 2 });
  if (given) editor.commands.insertTable({ rows: +given.rows, cols: +given.cols, withHeaderRow: true });
  editor.view.focus();
}
