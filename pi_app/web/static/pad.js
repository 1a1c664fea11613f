// Scoring from a paired phone, by dice or by points. Nothing is logged until Keep or Hold.

import { ifPaired } from "./dialogs.js";
import { $, die, fill, h } from "./dom.js";
import { act, live, on } from "./live.js";

const points = $("#pad-points");
let faces = [];
let seen;
let busy = false;

function type(typed) {
  faces = typed.slice(0, 6);
  $("#pad-typed").hidden = !faces.length;
  fill(
    $("#pad-typed output"),
    faces.map((face) => die(face)),
  );
}

function clear() {
  type([]);
  points.value = "";
}

function entered() {
  const counted = points.value.trim();
  // With nothing entered here, what the box shows as chosen is meant, such as a throw's keep.
  const kept = faces.length || counted ? faces : (live.board.turn?.dice?.chosen ?? []);
  return [kept.length && `keep ${kept.join(" ")}`, counted && `add ${counted}`].filter(Boolean);
}

const logging = (actions) =>
  ifPaired(async () => {
    if (busy) return;
    busy = true;
    try {
      for (const action of actions()) await act(action);
    } finally {
      busy = false;
    }
  });

const faceKey = (face) =>
  h("button", { type: "button", onclick: () => type([...faces, face]) }, die(face));

fill($("#pad-dice"), [1, 2, 3, 4, 5, 6].map(faceKey));
$("#pad-typed button").addEventListener("click", clear);
$("#pad-keep").addEventListener("click", logging(entered));
$("#pad-bust").addEventListener(
  "click",
  logging(() => ["next"]),
);
$("#pad").addEventListener(
  "submit",
  logging(() => [...entered(), "hold"]),
);

on("board hello", ({ board, hello }) => {
  $("#pad").hidden = !(hello.paired && board?.state.turn);
  // If somebody else logs the turn first, what was typed here must not go to the next player.
  if (board?.revision !== seen) clear();
  seen = board?.revision;
});
