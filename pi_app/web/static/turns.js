// The turn-by-turn log, and putting it right.

import { ask, ifPaired, field, input } from "./dialogs.js";
import { $, colours, count, last, fill, h, name } from "./dom.js";
import { act, change, live, on } from "./live.js";

export function log({ players, ids, turns, scores }, fix) {
  if (!turns.length) return h("p", { class: "empty" }, "No turn has ended yet.");
  const row = (turn, i) => {
    const player = players[turn.seat];
    const label = `Fix turn ${turn.number}, ${player}`;
    const button = { class: "quiet", "aria-label": label, "data-key": turn.number };
    return h(
      "li",
      { value: turn.number, ...colours(ids, live.setup)[turn.seat] },
      h("span", { class: "number" }, turn.number),
      h("span", { class: "name" }, name(player), h("small", {}, remarks(turn).join(" · "))),
      h(
        "span",
        { class: `banked ${turn.banked ? "" : "bust"}` },
        turn.banked ? `+${turn.banked}` : "bust",
        !turn.corrected && h("small", {}, ` total ${scores[i + 1][turn.seat]}`),
      ),
      fix && h("button", { ...button, onclick: ifPaired(() => fix(turn)) }, "Fix"),
    );
  };
  return h("ol", { class: "log" }, turns.map(row).reverse());
}

function remarks({ actions, straights, lost, banked, corrected }) {
  return [
    corrected && "corrected",
    straights && count(straights, "straight"),
    !banked && lost && `lost ${lost}`,
    ...summed(actions.slice(0, -1)),
  ].filter(Boolean);
}

// A turn that was run up with KEEP is a dozen `add`s, which read better as one.
function summed(actions) {
  const points = (action) => Number((/^add (\d+)$/.exec(action) || [])[1]);
  return actions.reduce((list, action) => {
    const sum = points(last(list)) + points(action);
    return sum ? [...list.slice(0, -1), `add ${sum}`] : [...list, action];
  }, []);
}

function choosePlayer(chosen) {
  const option = (player, seat) =>
    (!player.left || seat === chosen) &&
    h("option", { value: seat, selected: seat === chosen }, player.name);
  return field("Player", h("select", { name: "seat" }, live.board.state.players.map(option)));
}

const points = (label, value) =>
  field(label, input({ name: "points", type: "number", min: 0, step: 5, value }));

// These questions quote the revision at which they were put, so that two people cannot both answer.
function question(title, verb, fields, request) {
  let { revision } = live.board;
  const game = live.board.game.id;
  ask(title, verb, fields, async (answers) => {
    const [path, body] = request(answers, (live.board.state.players[answers.seat] || {}).name);
    try {
      await change(path, { ...body, revision });
    } finally {
      if (live.board.game.id === game) ({ revision } = live.board);
    }
  });
}

function fixTurn({ number, seat, banked }) {
  const note = h("p", {}, "The turns since then stand.");
  question(
    `Fix turn ${number}`,
    "Fix",
    [note, choosePlayer(seat), points("Banked", banked)],
    (to) => ["amend", { turn: number, seat: Number(to.seat), banked: Number(to.points) }],
  );
}

const line = (action) => ["actions", { action }];

const BUTTONS = {
  undo: () => act("undo"),
  "set-score": () =>
    question("Set a score", "Set", [choosePlayer(), points("Score")], (to, player) =>
      line(`score: ${player}: ${Number(to.points)}`),
    ),
  join: () => {
    const who = input({ name: "who", list: "known", pattern: "[^#,]*", title: "No # or comma" });
    question("Add a player", "Add", field("Name", who), (to) => line(`join: ${to.who}`));
  },
  leave: () => {
    const note = h("p", {}, "Their ante stays in the pot.");
    question("Remove a player", "Remove", [note, choosePlayer()], (_, who) =>
      line(`leave: ${who}`),
    );
  },
};

for (const [id, handler] of Object.entries(BUTTONS)) {
  $(`#${id}`).addEventListener("click", ifPaired(handler));
}

on("board story", ({ board, story }) => {
  const playing = Boolean(board.state.turn);
  for (const id in BUTTONS) $(`#${id}`).disabled = id === "undo" ? !board.game : !playing;
  $("#sheet").hidden = !story;
  if (story) $("#sheet").href = `api/games/${story.game}.txt`;
  if (story === shown.story && playing === shown.playing) return;
  shown = { story, playing };
  fill($("#log"), log(story || { turns: [] }, playing && fixTurn));
});

let shown = {};
