// The live board: whose turn it is and how it stands, the chase, and everybody's score.

import { ifPaired, showError } from "./dialogs.js";
import { $, colours, die, fill, h, name, svg, worded } from "./dom.js";
import { change, live, on, post } from "./live.js";
import * as say from "./sentences.js";

on("board setup", ({ board, setup }) => {
  if (!board) return;
  const { state, game } = board;
  $("#board").dataset.phase = state.phase;
  fill($("#warnings"), board.warnings.map(say.warning).join(" "));
  fill($("#turn"), !game ? welcome() : state.turn ? turn(board) : result(board));
  if (!game) return;
  const seats = [...state.players.keys()];
  const leavers = seats.filter((seat) => state.players[seat].left);
  const colour = colours(game.ids, setup);
  const crowded = seats.length > 6;
  const rows = crowded ? Math.ceil(seats.length / 2) : seats.length;
  $("#board").classList.toggle("crowded", crowded);
  $("#standings").style.setProperty("--rows", Math.max(4, rows));
  const pot = state.turn && state.pot > 0 && `, and the pot holds ${game.pot}`;
  fill($("#pot"), `The target is ${game.rules.target}`, pot, ".");
  fill(
    $("#standings"),
    [...game.ranking, ...leavers].map((seat) => standing(board, seat, colour[seat])),
  );
});

function heading(eyebrow, ...words) {
  const title = h("h2", {}, words);
  title.classList.toggle("long", title.textContent.length > 7);
  return h("div", { class: "who" }, h("p", { class: "eyebrow" }, eyebrow), title);
}

const figure = (label, value, kind) =>
  h("p", { class: `figure ${kind}` }, h("small", {}, `${label} `), value);

const lines = (...sentences) => h("p", { class: "lines" }, worded(say.joined(sentences)));

const welcome = () => [
  heading("No game yet", "Who is playing?"),
  h(
    "div",
    { class: "detail" },
    lines("Tell the box, or name the players here."),
    h("a", { class: "button", href: "#setup" }, "Set up a game"),
  ),
];

function turn(board) {
  const { state, game } = board;
  // The box's own view adds the dice that are chosen on it. It has none while a menu is open.
  const { points, dice } = board.turn || { points: state.turn.points };
  const needs = state.needs - points;
  const outlook = say.joined([say.outlook(board, points, dice && dice.unsure), say.risk(board)]);
  const news = say.joined(say.lastTurn(board));
  const eyebrow = state.needs ? h("b", {}, "Final round") : `Game ${game.id}, turn ${game.turn}`;
  return [
    heading(eyebrow, name(state.up)),
    needs > 0
      ? figure("needs", needs, "need")
      : figure("this turn", `+${points}`, game.lost ? "lost" : ""),
    h("div", { class: "meter", "--full": Math.min(1, points / (state.needs || game.minimum)) }),
    h(
      "div",
      { class: "detail" },
      dice || points
        ? [h("div", { class: "dice" }, dice && faces(dice)), lines(say.feat(board), outlook)]
        : h("p", { class: "lines" }, h("b", {}, worded(news)), " ", worded(outlook)),
    ),
  ];
}

const faces = ({ kept, chosen, rolled, in_hand }) => [
  kept.map((face) => die(face, "kept")),
  chosen.map((face) => die(face, "chosen")),
  rolled.map((face) => die(face)),
  Array.from({ length: in_hand }, () => die(0, "blank")),
];

const rematch = ifPaired(() => change("next-game", { players: live.setup.players, now: true }));

function result(board) {
  const { state, game } = board;
  const [winner, tied] = state.winners;
  return [
    heading(`Game ${game.id} is over`, tied ? "A tie" : [name(winner), " wins"]),
    figure("with", state.players[game.ranking[0]].score, "need"),
    h("div", { class: "meter", "--full": 1 }),
    h(
      "div",
      { class: "detail" },
      lines(...say.whoIsUp(board)),
      h(
        "p",
        { class: "row if-paired" },
        h("button", { onclick: rematch, "data-key": "rematch" }, "Rematch"),
        h("a", { class: "button", href: "#setup" }, "Change players"),
      ),
    ),
  ];
}

function standing({ state, game, advice, turn }, seat, colour) {
  const needs = game.needs[seat] - (seat === game.up ? (turn || state.turn).points : 0);
  const player = state.players[seat];
  const leads = player.open && game.leaders.includes(seat);
  const top = Math.max(game.rules.target, state.players[game.ranking[0]].score);
  const out = player.left || (state.phase === "final" && !leads && !game.to_play.includes(seat));
  const notes = [
    needs > 0 && h("b", {}, `needs ${needs}`),
    out ? (player.left ? "has left" : "is out") : !game.needs[seat] && !player.open && "not open",
    advice && state.turn && !out && `${say.chance(advice.win[seat], advice)} to win`,
    player.quarters !== 0 &&
      `${player.quarters > 0 ? "up" : "down"} ${say.unsigned(game.nets[seat])}`,
  ];
  return h(
    "li",
    {
      class: out ? "out" : "",
      "aria-current": seat === game.up && "true",
      ...colour,
      "--full": Math.max(0, Math.min(1, player.score / top)),
    },
    h("span", { class: "name" }, leads && crown(), name(player.name)),
    h("span", { class: "score" }, ` ${player.score} `),
    h(
      "span",
      { class: "about" },
      notes.filter(Boolean).map((note, i) => [i ? ", " : "", note]),
    ),
    h("span", { class: "meter" }),
  );
}

const crown = () =>
  svg(
    "svg",
    { viewBox: "0 0 20 16", class: "crown", role: "img", "aria-label": "leads" },
    svg("path", { d: "M1 3l5 5 4-7 4 7 5-5-2 12H3z" }),
  );

// Ralph's answer stands until the game or the pad's entry changes.
let asked = {};
const question = () => `${live.board.revision} ${live.entry}`;

function drawAdvice({ board, entry }) {
  if (!board) return;
  const advice = entry.length ? asked.advice : board.advice;
  const words = advice ? say.plain(say.advice(advice, entry.length)) : "Ralph is thinking.";
  fill($("#advice"), asked.about === question() && words);
  $("#ask-ralph").disabled = !board.state.turn;
}

$("#ask-ralph").addEventListener("click", async () => {
  const ours = (asked = { about: question() });
  drawAdvice(live);
  try {
    if (live.entry.length) ours.advice = await post("advice", { action: live.entry.join("\n") });
  } catch (error) {
    ours.about = null;
    showError(error);
  }
  drawAdvice(live);
});
on("board entry", drawAdvice);
