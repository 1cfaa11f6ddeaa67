// Keys press the control that names them in aria-keyshortcuts. Every control also works without this script.
"use strict";

const TYPED_IN = "textarea, select, input:not([type=checkbox])";
let sent = false;

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches(TYPED_IN)) {
    if (event.key === "Escape") event.target.blur();
    if (event.key === "Enter" && !event.shiftKey && event.target.name === "note") {
      event.preventDefault();
      document.getElementById("save-note").click();
    }
    return;
  }
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`);
  // A key that is held down must not decide pairs that nobody has looked at.
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.matches(TYPED_IN)) control.focus();
  else control.click();
});

document.addEventListener("submit", (event) => {
  if (sent) return event.preventDefault();
  sent = true;
  if (event.submitter?.dataset.busy) event.submitter.textContent = event.submitter.dataset.busy;
});

window.addEventListener("pageshow", () => (sent = false));

window.addEventListener("beforeunload", (event) => {
  const note = document.querySelector("textarea[name=note]");
  if (note && !sent && note.value !== note.defaultValue) event.preventDefault();
});
