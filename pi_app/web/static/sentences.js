// Everything that the page says about a game. The board, the screen reader and the voice all take
// their words from here, and the words come from the game's facts, never from the box's display.
//
// A sentence is a list of parts. A player is a part of its own, so that the board can isolate a
// right-to-left name.

import { count, flatten, percent } from "./dom.js";

const GLOATS = [
  "Just as I calculated.",
  "I would call it luck, but I did the sums.",
  "Do try to keep up.",
  "And I don't even have hands.",
  "The dice and I have an understanding.",
];
const WARNINGS = {
  "not saved": "The box cannot save the game just now.",
  "tower blind": "The tower cannot see the dice.",
  "no tower": "The box has lost touch with the tower.",
};

const s = (texts, ...values) => flatten(texts.map((text, i) => [text, values[i]]));
const who = ({ name }) => ({ player: name });

const listed = (parts) =>
  parts.map((part, i) => [i === 0 ? "" : i === parts.length - 1 ? " and " : ", ", part]);

export const joined = (sentences) =>
  flatten(sentences.filter(Boolean).map((sentence, i) => [i ? " " : "", sentence]));

export const plain = (sentences) =>
  joined(sentences)
    .map((part) => part.player || part)
    .join("");

export const unsigned = (amount) => amount.replace(/^-/, "");

// The server's reasons are clauses, such as "15 more to open".
export const fromClause = (text) => text[0].toUpperCase() + text.slice(1).replace(/[^.?!]$/, "$&.");

export function warning(text) {
  const [, stuck] = /^(.+) stuck$/.exec(text) || [];
  if (stuck) return `The box’s ${stuck} button is stuck down.`;
  return WARNINGS[text] || `The box has a warning: ${text}.`;
}

// Says how the last turn ended.
export function lastTurn({ state, game }) {
  const turn = game.ended;
  if (!turn) return [];
  const player = who(state.players[turn.seat]);
  const feats = [
    turn.opened && !turn.began_final && "opens",
    turn.took_lead && "takes the lead",
    turn.began_final && "starts the final round",
  ].filter(Boolean);
  const refund =
    turn.refund &&
    (game.keeps_tab ? `has ${turn.refund} taken off the tab` : `gives back ${turn.refund}`);
  const lost = [turn.lost > 0 && `loses ${turn.lost}`, refund];
  return [
    turn.banked
      ? s`${player} ${listed([`banks ${turn.banked}`, ...feats])}.`
      : s`${player} ${listed(["busts", ...lost.filter(Boolean)])}.`,
    turn.penalty > 0 && s`That is three busts running, and costs ${turn.penalty} points.`,
    turn.took_lead && state.turn && gloat(game, turn.seat),
  ];
}

// Says who is up and what they need, or who has won.
export function whoIsUp({ state, game }) {
  if (!state.turn) return result({ state, game });
  const player = who(state.players[game.up]);
  if (!state.needs) return [s`${player} is up.`, risk({ state, game })];
  return [s`${player} is up, and needs ${state.needs} to beat ${{ player: game.chased }}.`];
}

export const risk = ({ state, game }) =>
  game.at_stake > 0 &&
  !state.needs &&
  s`A third bust ${game.lost ? "costs" : "would cost"} ${game.at_stake}.`;

function result({ state, game }) {
  const winners = listed(state.winners.map((player) => ({ player })));
  const score = state.players[game.ranking[0]].score;
  const pot = `the pot of ${game.prize}${game.keeps_tab ? " on the tab" : ""}`;
  if (state.winners.length > 1)
    return [s`${winners} tie with ${score}${game.prize && `, and share ${pot}`}.`];
  return [
    s`${winners} wins with ${score}${game.prize && `, and ${game.keeps_tab ? "gets" : "takes"} ${pot}`}.`,
    gloat(game, game.ranking[0]),
  ];
}

// Says where the turn in play stands. `points` includes any dice that are chosen on the box.
export function outlook({ state, game }, points, unsure) {
  const up = state.players[game.up];
  const total = up.score + points;
  const more = points ? " more" : "";
  if (unsure) return s`The tower is not sure that it read these dice right.`;
  if (state.turn.bust) return s`Nothing scores, so the turn is bust.`;
  if (game.lost) return s`No roll is left, and ${points} is too few to hold.`;
  if (points < state.needs)
    return s`${who(up)} needs ${state.needs - points}${more} to beat ${{ player: game.chased }}.`;
  if (points < game.minimum)
    return s`${who(up)} needs ${game.minimum - points}${more} to ${up.open ? "hold" : "open"}.`;
  if (game.hot && game.rules.must_roll_again) return s`Hot dice must be rolled again.`;
  if (state.needs)
    return s`Holding now ${game.to_play.length > 1 ? "takes the lead" : "wins"} with ${total}.`;
  return s`Holding now makes ${total}${total >= game.ending_score && ", and starts the final round"}.`;
}

// Says what the latest keep made, if it was a straight or hot dice.
export function feat({ state, game }) {
  const player = who(state.players[game.up]);
  if (!game.feat || game.lost) return null;
  if (game.feat === "hot_dice") return s`${player} has hot dice.`;
  if (game.feat === "no_score")
    return s`${player} has no score, which is worth ${game.rules.no_score} and hot dice.`;
  const gain = game.keeps_tab
    ? `gets ${game.straight_wins} on the tab`
    : `collects ${game.straight_wins}`;
  const pay = game.straight_wins && `, and ${gain}`;
  return s`${player} has a straight${pay}.`;
}

function gloat(game, seat) {
  return seat === game.ralph && s`He says, “${GLOATS[(game.id + game.turn) % GLOATS.length]}”`;
}

function leader({ state, game }) {
  const first = state.players[game.ranking[0]];
  if (!first.open || !state.turn) return null;
  const leaders = listed(game.leaders.map((seat) => who(state.players[seat])));
  return s`${leaders} ${game.leaders.length > 1 ? "lead" : "leads"} with ${first.score}.`;
}

// Returns what is worth saying aloud about the change from one board to the next, which is often
// nothing. With no earlier board, it says how things stand.
export function call(before, board) {
  const { game, state } = board;
  if (!game) return [];
  const standing = [leader(board), ...whoIsUp(board)];
  if (!before) return standing;
  const was = before.game;
  if (!was || game.id > was.id) return [s`A new game begins.`, ...standing];
  if (game.id < was.id || game.press < was.press) return [s`That was undone.`, ...standing];
  if (game.ended && game.turn > was.turn) return [...lastTurn(board), ...whoIsUp(board)];
  const sheet = ({ players, up }) => JSON.stringify([up, players.map((player) => player.score)]);
  if (sheet(state) !== sheet(before.state)) return [s`The score sheet has changed.`, ...standing];
  const scored = state.turn && before.state.turn && state.turn.points > before.state.turn.points;
  return scored && feat(board) ? [feat(board), gloat(game, game.up)] : [];
}

// Says what an undo took back.
export function undone({ what, player, points }) {
  const whose = [{ player }, "’s"];
  return {
    hold: s`${whose} hold of ${points} was undone.`,
    bust: s`${whose} bust was undone.`,
    throw: s`${whose} throw was undone.`,
    points: points > 0 ? s`${whose} last ${points} points were undone.` : s`That was undone.`,
    entry: s`The last die or throw on the box was undone.`,
    change: s`The last change to the score sheet was undone.`,
    game: s`The new game was undone, and the last one is back.`,
  }[what];
}

export const chance = (share, { exact }) => `${exact ? "" : "about "}${percent(share)}`;

// Gives Ralph's advice. `entered` is true if it takes the pad's dice or points as kept.
export function advice(advised, entered) {
  const { keep, then, roll_from, if_roll, if_hold, if_next, safe_score } = advised;
  const stop = if_hold !== null && if_hold >= if_next ? "hold" : "pass the dice";
  const untold =
    roll_from > 1 ? `roll on with ${count(roll_from, "die", "dice")} or more` : "roll on";
  const move = { roll: "roll on", hold: "hold", next: "pass the dice" }[then];
  const opening = entered ? "With that kept, Ralph would" : "Ralph would";
  const chances = [
    if_roll !== null && `${chance(if_roll, advised)} by rolling`,
    if_hold !== null && `${chance(if_hold, advised)} by holding`,
  ].filter(Boolean);
  return [
    s`${opening} ${keep && `keep ${keep.join(" ")} and `}${move || (roll_from ? untold : stop)}.`,
    chances.length > 0 && s`The chance to win is ${listed(chances)}.`,
    safe_score && s`A total of ${safe_score} wins nine times in ten.`,
  ];
}
