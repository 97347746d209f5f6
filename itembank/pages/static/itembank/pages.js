// A checkbox with data-tick-all="NAME" ticks all checkboxes of that name in its form.
document.addEventListener("change", ({ target }) => {
  const name = target.dataset.tickAll;
  if (!name) return;
  for (const box of target.form.querySelectorAll(`input[name="${name}"]:enabled`)) {
    box.checked = target.checked;
  }
});

// Polling goes on after the server was away for a moment.
document.addEventListener("htmx:sendError", ({ target }) => {
  if (target.id === "job") setTimeout(() => htmx.trigger(target, "retry"), 2000);
});
