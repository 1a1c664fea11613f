// The live board: whose turn it is and how it stands, the chase, and everybody's score.

import { ifPaired } from "./dialogs.js";
import { $, colour, count, die, fill, h, name, names, percent, svg } from "./dom.js";
import { change, live, on } from "./live.js";

const FANFARES = ["straight", "hot_dice", "bust", "chase"];
const MOVES = { roll: "roll on", hold: "hold", next: "pass the dice" };

let asked = null; // the revision at which this screen asked Ralph

on("board hello", draw);

function draw({ board }) {
  if (!board) return;
  const { state, game } = board;
  $("#board").dataset.phase = state.phase;
  fill($("#warnings"), board.warnings.join(" · "));
  fill($("#turn"), !game ? welcome() : state.turn ? turn(board) : result(board));
  fill($("#news"), game && news(board));
  if (!game) return;
  $("#standings").classList.toggle("crowded", state.players.length > 5);
  $("#standings").style.setProperty("--rows", Math.ceil(state.players.length / 2));
  fill($("#pot"), state.turn && `pot ${game.pot} · `, `target ${game.rules.target}`);
  const leavers = [...state.players.keys()].filter((seat) => state.players[seat].left);
  fill(
    $("#standings"),
    [...game.ranking, ...leavers].map((seat) => standing(board, seat)),
  );
}

const welcome = () => [
  h("p", { class: "eyebrow" }, "No game yet"),
  h("h2", {}, "Who is playing?"),
  h("p", { class: "lines" }, "Tell the box, or name the players here."),
  h("a", { class: "button", href: "#setup" }, "Set up a game"),
];

function turn({ revision, state, game, turn: shown, notice, advice }) {
  // While the box is in its menu it shows no turn, so the state stands in.
  const points = shown?.points ?? state.turn.points;
  const needs = state.needs > points ? state.needs - points : null;
  const fanfare = FANFARES.includes(notice?.news) && notice;
  return [
    h(
      "div",
      { class: "who" },
      h("p", { class: "eyebrow" }, game.chased ? chase(state, game) : `Game ${game.id} · to play`),
      h("h2", {}, name(state.up)),
    ),
    h(
      "p",
      { class: `figure ${needs ? "need" : ""} ${state.turn.bust ? "lost" : ""}` },
      h("small", {}, needs ? "needs " : "this turn "),
      needs ?? `+${points}`,
    ),
    h("div", { class: "meter", "--full": shown ? Math.min(1, points / shown.goal) : 0 }),
    h("div", { class: "dice" }, dice(shown?.dice, state.turn)),
    fanfare
      ? h(
          "p",
          { class: `lines fanfare ${fanfare.news}` },
          h("b", {}, fanfare.title),
          lines(fanfare),
        )
      : h("p", { class: "lines" }, shown && lines(shown)),
    h("p", { class: "ralph" }, asked === revision ? advice && ralph(advice) : askRalph()),
  ];
}

const lines = (source) => source.lines.map((line) => [" ", h("span", {}, line)]);

function chase(state, game) {
  const chased = state.players.find((player) => player.name === game.chased);
  return [
    h("b", {}, "Final round"),
    " ",
    h("span", {}, "chasing ", name(chased.name), `, ${chased.score}`),
  ];
}

function dice(shown, turn) {
  const { kept = [], chosen = [], rolled = [], in_hand = turn.dice ?? 0 } = shown ?? {};
  return [
    kept.map((face) => die(face, "kept")),
    chosen.map((face) => die(face, "chosen")),
    rolled.map((face) => die(face)),
    Array.from({ length: in_hand }, () => die(0, "blank")),
  ];
}

function askRalph() {
  function onclick() {
    asked = live.board.revision;
    draw(live);
  }
  return h("button", { onclick, "data-key": "ralph" }, "Ask Ralph");
}

const chance = (share, { exact }) => `${exact ? "" : "~"}${percent(share)}`;

function ralph(advice) {
  const { keep, then, roll_from, if_roll, if_hold, safe_score } = advice;
  const tallied = roll_from ? `roll on with ${roll_from} dice or more` : "stop";
  const move = [keep && `keep ${keep.join(" ")}`, MOVES[then] ?? tallied].filter(Boolean);
  const words = [
    `would ${move.join(", then ")}`,
    if_roll !== null && `roll ${chance(if_roll, advice)}`,
    if_hold !== null && `hold ${chance(if_hold, advice)}`,
    safe_score && `90% safe at ${safe_score}`,
  ];
  return [h("b", {}, "Ralph "), words.filter(Boolean).join(" · ")];
}

function result({ state, game }) {
  const rematch = ifPaired(() => change("next-game", { players: live.setup.players, now: true }));
  const best = state.players[game.ranking[0]].score;
  const verdict = state.winners.length > 1 ? " share the win" : " wins";
  return [
    h(
      "div",
      { class: "who" },
      h("p", { class: "eyebrow" }, `Game ${game.id} · over`),
      h("h2", {}, names(state.winners, " and "), verdict),
    ),
    h("p", { class: "figure need" }, h("small", {}, "with "), best),
    live.hello.paired && h("button", { onclick: rematch, "data-key": "rematch" }, "Rematch"),
  ];
}

function standing({ state, game, advice }, seat) {
  const player = state.players[seat];
  const leads = player.open && game.leaders.includes(seat);
  const top = Math.max(game.rules.target, state.players[game.ranking[0]].score);
  const out = state.phase === "final" && !leads && !game.to_play.includes(seat);
  const remark = player.left ? "left" : out ? "out" : status(state, game, seat);
  const odds = advice && state.turn && !player.left && `${chance(advice.win[seat], advice)} to win`;
  return h(
    "li",
    {
      class: `${seat === game.up ? "up" : ""} ${out || player.left ? "out" : ""}`,
      ...colour(seat),
      "--full": Math.min(1, player.score / top),
    },
    h("span", { class: "name" }, name(player.name), leads && crown()),
    h("span", { class: "score" }, ` ${player.score} `),
    h("span", { class: "about" }, [remark, odds, game.nets[seat]].filter(Boolean).join(" · ")),
    h("span", { class: "meter" }),
  );
}

function status(state, game, seat) {
  if (seat === game.up) return "up now";
  if (game.to_play.includes(seat)) return "still to play";
  return state.players[seat].open ? "" : "not open";
}

const crown = () =>
  svg(
    "svg",
    { viewBox: "0 0 20 16", class: "crown", role: "img", "aria-label": "leads" },
    svg("path", { d: "M1 3l5 5 4-7 4 7 5-5-2 12H3z" }),
  );

// For a screen reader: each turn's end, and not every press.
function news({ state }) {
  if (!state.turn) return `Won by ${state.winners.join(" and ")}.`;
  const scores = state.players.map((player) => `${player.name} ${player.score}`).join(", ");
  const need = state.needs ? `, and needs ${count(state.needs, "point")}` : "";
  return `${state.up} is up${need}. ${scores}.`;
}
