// The review page: single keys for moving on, mentions, and care for unsent text.
const typing = "textarea, select, input:not([type=checkbox], [type=radio])";
const shortcuts = document.getElementById("shortcuts");

// Single keys get in the way of speech input, so they can be turned off.
if (shortcuts) {
  shortcuts.checked = localStorage.shortcuts !== "off";
  shortcuts.addEventListener("change", () => {
    localStorage.shortcuts = shortcuts.checked ? "on" : "off";
  });
}

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!shortcuts?.checked || modified || event.target.matches(typing)) return;
  const key = event.key?.toLowerCase();
  const links = [...document.querySelectorAll("a[aria-keyshortcuts]")];
  links.find((link) => link.getAttribute("aria-keyshortcuts") === key)?.click();
});

const unsent = (except) =>
  [...document.querySelectorAll("textarea[id]")].filter((box) => box.value && box.form !== except);

let submitted = null;
document.addEventListener("submit", ({ target, defaultPrevented }) => {
  if (!defaultPrevented) submitted = target;
});
window.addEventListener("beforeunload", (event) => {
  if (unsent(submitted).length) event.preventDefault();
  submitted = null;
});

// Sending one comment redraws them all. What is typed into the other boxes stays.
let kept = [];
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  kept = unsent(detail.requestConfig.elt).map(({ id, value }) => ({ id, value }));
});
document.addEventListener("htmx:afterSwap", () => {
  for (const { id, value } of kept) {
    const box = document.getElementById(id);
    if (!box) continue;
    box.value = value;
    box.closest("details")?.setAttribute("open", "");
  }
  if (document.activeElement === document.body) document.getElementById("discussion")?.focus();
});

// Typing @ offers the people who can be mentioned, as buttons after the box.
document.addEventListener("input", ({ target: box }) => {
  const offers = box.nextElementSibling;
  if (!offers?.matches(".mentions")) return;
  const end = box.selectionStart;
  const begun = box.value.slice(0, end).match(/(?:^|\s)@(\S*)$/)?.[1];
  const people = begun === undefined ? [] : JSON.parse(document.getElementById("people").text);
  const fitting = people.filter((name) => name.toLowerCase().startsWith(begun.toLowerCase()));
  offers.replaceChildren(
    ...fitting.slice(0, 8).map((name) => {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.textContent = `@${name}`;
      button.addEventListener("click", () => {
        box.setRangeText(`${name} `, end - begun.length, end, "end");
        box.focus();
        offers.replaceChildren();
      });
      return button;
    }),
  );
});
