// Names, seat order and house rules for the next game.

import { ask, ifPaired, field, input, toast } from "./dialogs.js";
import { $, colour, fill, h, name } from "./dom.js";
import { change, live, on } from "./live.js";

const FEWEST = 2;
const MOST = 12;

const form = $("#next-game");
let edited = false; // Once somebody has edited the form, changes on the box do not overwrite it.

const typed = () => [...form.querySelectorAll("#seats input")].map((box) => box.value);

function seat(players, focus) {
  const to = (order, key) => () => {
    edited = true;
    seat(order(typed()), key);
  };
  const swap = (a, b) => (all) =>
    all.map((player, i) => (i === a ? all[b] : i === b ? all[a] : player));
  const tool = (sign, label, key, disabled, onclick) =>
    h(
      "button",
      { type: "button", class: "quiet", "aria-label": label, "data-key": key, disabled, onclick },
      sign,
    );
  const row = (value, i) =>
    h(
      "li",
      colour(i),
      h("input", {
        value,
        list: "known",
        autocomplete: "off",
        placeholder: `P${i + 1}`,
        "aria-label": `Seat ${i + 1}`,
        "data-key": `name${i}`,
      }),
      tool("↑", `Move seat ${i + 1} up`, `up${i}`, !i, to(swap(i, i - 1), `up${i - 1}`)),
      tool(
        "↓",
        `Move seat ${i + 1} down`,
        `down${i}`,
        i === players.length - 1,
        to(swap(i, i + 1), `down${i + 1}`),
      ),
      tool(
        "×",
        `Remove seat ${i + 1}`,
        `out${i}`,
        players.length <= FEWEST,
        to((all) => all.filter((_, j) => j !== i), "out0"),
      ),
    );
  $("#seats").replaceChildren(...players.map(row));
  $("#add-seat").disabled = players.length >= MOST;
  if (focus) (form.querySelector(`[data-key=${focus}]:enabled`) ?? $("#shuffle")).focus();
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1).replace(/_/g, " ");

function rule([id, { label, note, choices }], value) {
  const named = { name: id, id: `rule-${id}`, "aria-describedby": `note-${id}` };
  const option = (key) => h("option", { value: key, selected: key === value }, capitalised(key));
  let control;
  if (typeof value === "boolean")
    control = h("input", { ...named, type: "checkbox", checked: value });
  else if (choices) control = h("select", named, choices.map(option));
  else control = input({ ...named, type: "number", value, ...live.hello.limits[id] });
  const words = [h("label", { for: named.id }, label), h("small", { id: `note-${id}` }, note)];
  return h("div", { class: "rule" }, h("div", {}, words), control);
}

function chosenRules() {
  const value = ({ type, checked, value }) => (type === "checkbox" ? checked : value);
  const ids = Object.keys(live.hello.rules);
  return Object.fromEntries(ids.map((id) => [id, value(form.elements[id])]));
}

async function send(now) {
  const players = typed().map((player, i) => player.trim() || `P${i + 1}`);
  await change("next-game", { players, rules: chosenRules(), now });
  edited = false;
  if (now) location.hash = "#board";
  else toast("Saved for the next game.");
}

const underWay = () => Boolean(live.board?.game?.begun && live.board.state.turn);

function submit({ submitter }) {
  if (submitter?.id === "save") return send(false);
  if (!underWay()) return send(true);
  const note = h("p", {}, "It will not count, and everybody gets their quarters back.");
  ask("Abandon this game?", "Abandon and start", note, () => send(true));
}

function rename({ player, name: was }) {
  const spelling = field("Name", input({ name: "spelling", value: was }));
  ask(["Rename ", name(was)], "Rename", spelling, async (to) => {
    await change("rename", { player, name: to.spelling });
    // Left in a seat, the old name would start a new player.
    seat(typed().map((other) => (other === was ? to.spelling : other)));
  });
}

function shuffled(players) {
  const drawn = players.map((player) => [Math.random(), player]);
  return drawn.sort(([a], [b]) => a - b).map(([, player]) => player);
}

form.addEventListener("input", () => (edited = true));
form.addEventListener("submit", ifPaired(submit));
$("#add-seat").addEventListener("click", () => {
  edited = true;
  seat([...typed(), ""], `name${typed().length}`);
});
$("#shuffle").addEventListener("click", () => {
  edited = true;
  seat(shuffled(typed()));
});

on("board", ({ board }) => ($("#save").hidden = !board.game?.begun));

on("setup", ({ setup: { players, rules, known } }) => {
  const chip = (player) => {
    const attributes = {
      type: "button",
      "aria-label": `Rename ${player.name}`,
      "data-key": player.player,
    };
    return h(
      "button",
      { ...attributes, onclick: ifPaired(() => rename(player)) },
      name(player.name),
    );
  };
  fill(
    $("#known"),
    known.map((player) => h("option", { value: player.name })),
  );
  fill($("#names"), known.map(chip));
  $("#names-card").hidden = !known.length;
  if (edited) return;
  seat(players.length ? players : Array(FEWEST).fill(""));
  $("#rules").replaceChildren(
    ...Object.entries(live.hello.rules).map((entry) => rule(entry, rules[entry[0]])),
  );
});
