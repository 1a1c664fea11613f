// Toasts, dialogs and pairing.

import { $, h } from "./dom.js";
import { connect, live, post } from "./live.js";

const dialog = $("dialog");
let fading;

export function toast(text, kind = "") {
  const node = $("#toast");
  node.textContent = text;
  node.className = kind;
  clearTimeout(fading);
  fading = setTimeout(() => (node.textContent = ""), 4000);
}

export const showError = (error) => toast(error.message, "refusal");

export function show(title, ...children) {
  dialog.replaceChildren(h("h2", { id: "dialog-title" }, title), h("div", {}, children));
  if (!dialog.open) dialog.showModal();
}

export const dismiss = () => dialog.close();

// `submit` gets the fields by name. If it throws, the question stays up with the reason.
export function ask(title, verb, fields, submit) {
  const reason = h("p", { class: "reason", role: "alert" });
  const yes = h("button", { class: "primary" }, verb);
  const no = h("button", { type: "button", onclick: dismiss }, "Cancel");
  async function onsubmit(event) {
    event.preventDefault();
    yes.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      dismiss();
    } catch (error) {
      reason.textContent = error.message;
    }
    yes.disabled = false;
  }
  show(title, h("form", { onsubmit }, fields, reason, h("div", { class: "row end" }, no, yes)));
}

export const field = (label, control) => h("label", { class: "field" }, label, control);

export const input = (attributes) =>
  h("input", { required: true, autocomplete: "off", ...attributes });

export async function pairWith(code) {
  await post("pair", { code });
  live.hello = { ...live.hello, paired: true };
  connect();
  toast("Paired. This phone can now change the game.");
}

export function askToPair() {
  const how =
    "Keep HOLD down on the box for its menu, and choose Phones. Scan the code, or type it.";
  const digits = input({ name: "code", inputmode: "numeric", class: "code" });
  ask("Pair with the box", "Pair", [h("p", {}, how), field("Code", digits)], ({ code }) =>
    pairWith(code),
  );
}

// Wraps a handler that needs a paired phone, and shows any refusal.
export const ifPaired = (handler) => async (event) => {
  event?.preventDefault();
  if (!live.hello?.paired) return askToPair();
  try {
    await handler(event);
  } catch (error) {
    showError(error);
  }
};
