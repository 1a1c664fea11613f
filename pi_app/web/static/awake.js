// Keeping the screen on while it shows the board.
//
// Browsers offer their wake lock only over HTTPS or on localhost. Elsewhere, they stay awake for a
// video that has an unmuted sound track and was started by a tap. awake.mp4 is four silent, black
// seconds. It is wound back by hand, since iOS lets the screen sleep under a video that loops.

import { $ } from "./dom.js";
import { on } from "./live.js";

const video = $("#awake");
const ignore = () => null; // A browser may refuse, and the next tap asks again.
let lock = Promise.resolve(null);

function update() {
  const wanted = !document.hidden && !$("#board").hidden;
  if (navigator.wakeLock) {
    lock = lock
      .then((held) => {
        if (!wanted) return held && held.release();
        return held && !held.released ? held : navigator.wakeLock.request("screen");
      })
      .catch(ignore);
  } else if (wanted) video.play().catch(ignore);
  else video.pause();
}

video.addEventListener("timeupdate", () => {
  if (video.currentTime > 2) video.currentTime = 0;
});
for (const event of ["click", "keyup", "visibilitychange"])
  document.addEventListener(event, update);
on("tab", update);
