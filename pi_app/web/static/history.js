// Tonight's ledger, the players' records, and every night before.

import { askToPair, showError, dismiss, show } from "./dialogs.js";
import { drawScores } from "./charts.js";
import { $, count, fill, h, last, name, names, percent, replace } from "./dom.js";
import { get, live, on } from "./live.js";
import { unsigned } from "./sentences.js";
import { log } from "./turns.js";

const DATE = { weekday: "short", day: "numeric", month: "short", year: "numeric" };

let edition, earliest;

const empty = (words) => h("p", { class: "empty" }, words);

function money({ quarters, amount }) {
  if (!quarters) return h("b", {}, "even");
  const [kind, word] = quarters > 0 ? ["gain", "won"] : ["loss", "lost"];
  return h("b", { class: kind }, `${word} ${unsigned(amount)}`);
}

function ledger({ nets, payments }) {
  const net = (line) => h("li", {}, name(line.name), " ", money(line));
  const payment = ({ payer, payee, amount }) =>
    h(
      "li",
      {},
      h("span", {}, name(payer), h("i", {}, " pays "), name(payee)),
      " ",
      h("b", {}, amount),
    );
  return h(
    "div",
    { class: "ledger" },
    h("ul", { "aria-label": "Nets" }, nets.map(net)),
    h(
      "ul",
      { "aria-label": "Payments" },
      payments.length ? payments.map(payment) : h("li", {}, "Nobody owes anything."),
    ),
  );
}

const tonightCard = (tonight) => [
  h("div", { class: "heading" }, h("h2", {}, "Tonight"), h("p", {}, count(tonight.games, "game"))),
  tonight.games ? ledger(tonight) : empty("Nobody owes anything until a game is finished."),
];

function record(career) {
  const figures = {
    "Best turn": career.best_turn,
    Straights: career.straights,
    Busts: career.bust_rate === null ? "–" : percent(career.bust_rate),
    Comeback: career.comeback || "–",
  };
  const figure = ([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
  const wins = `${count(career.wins, "win")} in ${count(career.games, "game")} `;
  return h(
    "li",
    {},
    h("div", { class: "heading" }, h("h3", {}, name(career.name)), h("p", {}, wins, money(career))),
    h("dl", {}, Object.entries(figures).map(figure)),
  );
}

function night(about) {
  const date = about.began !== null && new Date(about.began * 1000).toLocaleDateString([], DATE);
  const title = date || (about.imported ? "Imported games" : `Night ${about.night}`);
  const games = h("ul", { class: "games" });
  const more = h(
    "button",
    { hidden: true, onclick: () => list().catch(showError) },
    "Earlier games",
  );
  let before;
  async function list() {
    more.hidden = true;
    const page = await get(`nights/${about.night}${before ? `?before=${before}` : ""}`);
    games.append(...page.games.map(game));
    before = page.games.length && last(page.games).id;
    more.hidden = !before || games.children.length >= about.games;
  }
  const details = h(
    "details",
    {},
    h("summary", {}, h("b", {}, title), " ", h("span", {}, count(about.games, "game"))),
    ledger(about),
    games,
    more,
  );
  details.addEventListener("toggle", () => list().catch(showError), { once: true });
  return details;
}

function game({ id, players }) {
  const winners = players.filter((player) => player.won).map((player) => player.name);
  const ranked = [...players].sort((a, b) => b.score - a.score);
  const scores = ranked.map((player, i) => [i ? ", " : "", name(player.name), ` ${player.score}`]);
  const words = [
    h("b", {}, `Game ${id}: `, names(winners, " and "), " won "),
    h("small", {}, scores),
  ];
  return h("li", {}, h("button", { onclick: () => replay(id).catch(showError) }, words));
}

async function replay(id) {
  const story = await get(`games/${id}`);
  const chart = h("div", { class: "chart" });
  const sheet = h(
    "a",
    { class: "button", href: `api/games/${id}.txt`, download: true },
    "Game sheet",
  );
  const close = h("button", { class: "primary", onclick: dismiss }, "Close");
  show(`Game ${id}`, chart, h("div", { class: "row end" }, sheet, close), log(story));
  drawScores(chart, story);
}

async function load(before) {
  const { nights, records } = await get(`history${before ? `?before=${before}` : ""}`);
  const none = "No game has been finished yet.";
  fill($("#records"), records.length ? h("ol", {}, records.map(record)) : empty(none));
  if (!before) replace($("#nights"), nights.length ? "" : empty(none));
  $("#nights").append(...nights.map(night));
  earliest = nights.length && last(nights).night;
  $("#earlier").hidden = !(earliest > 1);
}

on("tonight tab", ({ tonight, tab }) => {
  if (tonight) {
    fill($("#tonight"), tonightCard(tonight));
    fill($("#board-tonight"), tonightCard(tonight));
    $("#board-tonight").hidden = !tonight.games;
    $("#board").classList.toggle("long-ledger", tonight.nets.length > 6);
  }
  if (tab !== "history" || !tonight || edition === tonight.edition) return;
  edition = tonight.edition;
  load().catch((error) => {
    edition = null;
    showError(error);
  });
});

$("#earlier").addEventListener("click", () => load(earliest).catch(showError));
$("#backup").addEventListener("click", (event) => {
  if (live.hello.paired) return;
  event.preventDefault();
  askToPair();
});
