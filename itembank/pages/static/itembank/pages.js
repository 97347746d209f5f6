// A checkbox with data-tick-all="NAME" ticks all checkboxes of that name in its form.
document.addEventListener("change", ({ target }) => {
  const name = target.dataset.tickAll;
  if (!name) return;
  for (const box of target.form.querySelectorAll(`input[name="${name}"]:enabled`)) {
    box.checked = target.checked;
  }
});

// A button with data-confirm="QUESTION" asks before its form is sent.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// On a phone the menu scrolls sideways, and would hide where one is.
const menu = document.querySelector(".menu");
const current = menu?.querySelector("[aria-current]");
if (current) menu.scrollLeft = current.offsetLeft - (menu.clientWidth - current.offsetWidth) / 2;

// Polling goes on after the server was away for a moment.
document.addEventListener("htmx:sendError", ({ target }) => {
  if (target.id === "job") setTimeout(() => htmx.trigger(target, "retry"), 2000);
});
