// The connection to the box: its events, the state that they build, and requests to its API.

const EVENTS = ["hello", "board", "picture", "setup", "story", "chances", "tonight"];
const SILENCE_MS = 12000; // The box sends a pulse every five seconds.
const RETRY_MS = [500, 1000, 2000, 4000];

// This holds the latest of each event, and also `connected`, `tab`, and the `revision` that this page has seen.
export const live = { revision: 0 };

const listeners = [];
let source, timer;
let failures = 0;

export function on(keys, listener) {
  listeners.push([keys.split(" "), listener]);
}

export function set(key, value) {
  live[key] = value;
  for (const [keys, listener] of listeners) if (keys.includes(key)) listener(live);
}

export function connect() {
  disconnect();
  source = new EventSource("api/events");
  source.onerror = lost;
  let fresh = true; // A box restored from a backup may have a lower revision than before.
  for (const event of [...EVENTS, "pulse"]) {
    source.addEventListener(event, ({ data }) => {
      failures = 0;
      wait(lost, SILENCE_MS);
      const value = JSON.parse(data);
      if (event === "board") {
        live.revision = Math.max(fresh ? 0 : live.revision, value.revision);
        fresh = false;
      }
      set(event, value);
      if (!live.connected) set("connected", true);
    });
  }
  wait(lost, SILENCE_MS);
}

function lost() {
  disconnect();
  set("connected", false);
  wait(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
}

function disconnect() {
  source?.close();
  clearTimeout(timer);
}

function wait(then, ms) {
  clearTimeout(timer);
  timer = setTimeout(then, ms);
}

// A browser allows six connections to one box, so a tab that is out of sight gives its own up.
document.addEventListener("visibilitychange", () => (document.hidden ? disconnect() : connect()));

export const get = (path) => request(path, {}, 60000);

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const answer = await request(path, { method: "POST", headers, body: JSON.stringify(body) }, 8000);
  live.revision = Math.max(live.revision, answer.revision ?? 0);
  return answer;
}

export const change = (path, body) => post(path, { revision: live.revision, ...body });

export const act = (action) => change("actions", { action });

async function request(path, options, timeoutMs) {
  let response, answer;
  try {
    response = await fetch(`api/${path}`, { ...options, signal: AbortSignal.timeout?.(timeoutMs) });
    answer = await response.json();
  } catch {
    throw new Error("the box is not answering");
  }
  if (!response.ok) throw new Error(answer.error.reason);
  return answer;
}
