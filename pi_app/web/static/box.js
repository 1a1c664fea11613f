// The box itself: its own pixels, and buttons that are pressed as a finger would press them.

import { askToPair, showError } from "./dialogs.js";
import { $, die, fill, h } from "./dom.js";
import { live, on, post } from "./live.js";

const TAP_MS = 200; // A shorter press is sent as one tap, which the box times.
const RENEW_MS = 250;
const LONG = { keep: "+25", hold: "menu", next: "undo" };
const KEYS = { k: "keep", h: "hold", n: "next", u: "undo", a: "ralph" };
const CLICKS = { ArrowLeft: -1, ArrowRight: 1 };

let queue = Promise.resolve();
let pressed = null;

// Requests go one at a time, so that they arrive in order.
function send(path, body) {
  if (!live.hello.paired) return askToPair();
  const { revision } = live;
  queue = queue.then(() => post(path, { ...body, revision })).catch(showError);
}

const touch = (button, how) => send("buttons", { button, how });

function press(button) {
  release();
  const held = (pressed = { button, down: false });
  held.timer = setTimeout(function stay() {
    if (!live.hello.paired) return;
    touch(button, held.down ? "still" : "down");
    held.down = true;
    held.timer = setTimeout(() => queue.then(() => pressed === held && stay()), RENEW_MS);
  }, TAP_MS);
  $(`[data-button="${button}"]`).classList.add("down");
}

// A press that turns into a scroll is no tap.
function release(meant = true) {
  if (!pressed) return;
  const { button, down, timer } = pressed;
  pressed = null;
  clearTimeout(timer);
  if (down || meant) touch(button, down ? "up" : "tap");
  $(`[data-button="${button}"]`)?.classList.remove("down");
}

function key(button, ...label) {
  const attributes = {
    "data-button": button,
    onpointerdown(event) {
      if (event.button) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press(button);
    },
    onpointerup: () => pressed?.button === button && release(),
    onpointercancel: () => release(false),
    oncontextmenu: (event) => event.preventDefault(),
    onclick: (event) => event.detail === 0 && touch(button, "tap"), // from a keyboard
  };
  return h("button", attributes, label);
}

function big(button) {
  const label = `long: ${LONG[button]} (${button.toUpperCase()})`;
  const long = { class: "long", "aria-label": label, onclick: () => touch(button, "long") };
  return h(
    "div",
    {},
    key(button, button.toUpperCase()),
    h("button", long, `long: ${LONG[button]}`),
  );
}

const click = (clicks, label, sign) =>
  h("button", { "aria-label": label, onclick: () => send("knob", { clicks }) }, sign);

on("hello", ({ hello: { buttons, knob } }) => {
  const faces = buttons.filter((button) => /\d/.test(button));
  const others = buttons.filter((button) => !(button in LONG || faces.includes(button)));
  const small = (button) => key(button, button.toUpperCase());
  fill(
    $("#face-keys"),
    faces.map((face) => key(face, die(face))),
  );
  fill($("#big-buttons"), Object.keys(LONG).map(big));
  fill(
    $("#extras"),
    others.filter((button) => button !== "knob").map(small),
    knob && [
      click(-1, "Turn the knob back", "‹"),
      others.includes("knob") && small("knob"),
      click(1, "Turn the knob on", "›"),
    ],
  );
});

on("picture", ({ picture: { png, width, height } }) => {
  Object.assign($("#pixels"), { src: `data:image/png;base64,${png}`, width, height });
  $(".display").classList.toggle("matrix", height <= 16);
  $(".display").style.setProperty("--shape", width / height);
});

on("board hello", ({ board }) => {
  fill($("#spoken"), board?.screen);
  for (const button of document.querySelectorAll("#big-buttons [data-button]")) {
    button.classList.toggle("lit", Boolean(board?.lamps.includes(button.dataset.button)));
  }
});

const buttonFor = (event) => KEYS[event.key.toLowerCase()] ?? event.key;

addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, dialog");
  if (live.tab !== "box" || !live.hello || typing) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key in CLICKS && live.hello.knob) send("knob", { clicks: CLICKS[event.key] });
  else if (/^\w$/.test(event.key) && live.hello.buttons.includes(buttonFor(event))) {
    press(buttonFor(event));
  } else return;
  event.preventDefault();
});
addEventListener("keyup", (event) => pressed?.button === buttonFor(event) && release());
addEventListener("blur", () => release(false));

function roll(dice) {
  const faces = Array.from({ length: dice }, () => 1 + Math.floor(Math.random() * 6));
  $("#cup").replaceChildren(...faces.sort().map((face) => die(face)));
}

const cup = (dice) =>
  h("button", { "aria-label": `Roll ${dice}`, onclick: () => roll(dice) }, dice);
fill($("#cup-sizes"), [6, 5, 4, 3, 2, 1].map(cup));
