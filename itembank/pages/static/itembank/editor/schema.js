// The editor's document holds all that the bank's HTML may, so that editing loses none of it.
import * as tiptap from "../../django_prose_editor/editor.js";
import { start } from "./server.js";

// Elements made here load nothing.
export const inert = document.implementation.createHTMLDocument("");

export function parse(html) {
  const holder = inert.createElement("div");
  holder.innerHTML = html;
  return holder;
}

const attributes = (...names) =>
  Object.fromEntries(
    names.map((name) => [name, { default: null, parseHTML: (element) => element.getAttribute(name) }]),
  );

const atom = { group: "inline", inline: true, atom: true, draggable: true };

function media(tag, ...names) {
  return tiptap.Node.create({
    ...atom,
    name: tag,
    addAttributes: () => attributes("src", ...names),
    parseHTML: () => [{ tag: `${tag}[src^="media/"]` }],
    renderHTML: ({ HTMLAttributes }) => [tag, HTMLAttributes],
    addNodeView: () => ({ node, HTMLAttributes }) => {
      const dom = document.createElement(tag);
      const shown = tag === "img" ? { alt: node.attrs.alt ?? "" } : { controls: "" };
      const src = node.attrs.src.replace("media/", start.media);
      for (const [name, value] of Object.entries({ ...HTMLAttributes, ...shown, src })) {
        if (value !== null) dom.setAttribute(name, value);
      }
      return { dom };
    },
  });
}

const Formula = tiptap.Node.create({
  ...atom,
  name: "formula",
  addAttributes: () => ({ mathml: { rendered: false, parseHTML: (element) => element.outerHTML } }),
  parseHTML: () => [{ tag: "math" }],
  renderHTML: ({ node }) => parse(node.attrs.mathml).firstChild,
  addNodeView: () => ({ node }) => {
    const dom = document.createElement("span");
    dom.className = "formula";
    dom.append(parse(node.attrs.mathml).firstChild);
    return { dom };
  },
});

const Table = tiptap.Table.extend({
  addAttributes: () => ({
    caption: { default: "", rendered: false, parseHTML: (table) => table.caption?.innerHTML },
  }),
  parseHTML: () => [{ tag: "table" }, { tag: "caption", ignore: true }],
  renderHTML({ node }) {
    const caption = Object.assign(inert.createElement("caption"), { innerHTML: node.attrs.caption });
    caption.setAttribute("contenteditable", "false");
    return ["table", ...(node.attrs.caption ? [caption] : []), ["tbody", 0]];
  },
  addNodeView: () => null,
  addKeyboardShortcuts() {
    // From the last cell, Tab goes on to the next field, where it would add rows without end.
    return { ...this.parent(), Tab: () => this.editor.commands.goToNextCell() };
  },
});

export const extensions = [
  tiptap.Document, tiptap.Text, tiptap.HardBreak, tiptap.HorizontalRule, tiptap.Blockquote,
  tiptap.Paragraph.extend({
    parseHTML: () => [
      { tag: "p" },
      { tag: "div", getAttrs: (div) => !div.querySelector("p,div,table,ul,ol,h3,h4,pre,hr,blockquote") && null },
    ],
  }),
  tiptap.Heading.configure({ levels: [3, 4] }),
  tiptap.CodeBlock.extend({ content: "inline*", marks: "_", renderHTML: () => ["pre", 0] }),
  tiptap.BulletList,
  tiptap.OrderedList.extend({
    addAttributes: () => attributes("start", "type"),
    renderHTML: ({ HTMLAttributes }) => ["ol", HTMLAttributes, 0],
    addNodeView: () => null,
  }),
  tiptap.ListItem,
  tiptap.Bold.extend({ renderHTML: () => ["b", 0] }),
  tiptap.Italic.extend({ renderHTML: () => ["i", 0] }),
  tiptap.Underline, tiptap.Strike,
  tiptap.Subscript.extend({ excludes: "superscript" }),
  tiptap.Superscript.extend({ excludes: "subscript" }),
  tiptap.Code.extend({ excludes: "code" }),
  Table, tiptap.TableRow, tiptap.TableCell,
  tiptap.TableHeader.extend({ addAttributes() { return { ...this.parent(), ...attributes("scope") }; } }),
  Formula, media("img", "alt", "width", "height"), media("audio", "title"), media("video", "title", "width"),
  tiptap.UndoRedo, tiptap.Dropcursor, tiptap.Gapcursor, tiptap.TrailingNode,
];

// `bare` leaves out the paragraph around a single line, as options have none.
export function serialise(editor, bare) {
  const holder = inert.createElement("div");
  const serializer = tiptap.pm.model.DOMSerializer.fromSchema(editor.schema);
  serializer.serializeFragment(editor.state.doc.content, { document: inert }, holder);
  while (holder.lastChild?.matches("p:empty")) holder.lastChild.remove();
  for (const name of ["colspan", "rowspan"]) {
    for (const cell of holder.querySelectorAll(`[${name}="1"]`)) cell.removeAttribute(name);
  }
  for (const only of holder.querySelectorAll(":is(td, th, li) > p:only-child")) {
    only.replaceWith(...only.childNodes);
  }
  return (bare && holder.querySelector(":scope > p:only-child") || holder).innerHTML;
}
