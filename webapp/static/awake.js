// Keeps the screen on while the scoreboard shows. A browser offers this only over HTTPS.
"use strict";

(() => {
  /** @type {Promise<WakeLockSentinel | undefined>} */
  let lock = Promise.resolve(undefined);

  function follow() {
    lock = lock.then(async (held) => {
      const wanted = !document.hidden && document.querySelector("[data-awake]");
      if (!wanted) await held?.release();
      else if (!held || held.released) held = await navigator.wakeLock?.request("screen").catch(() => undefined);
      document.documentElement.classList.toggle("awake", Boolean(held && !held.released));
      return held;
    });
  }

  for (const name of ["marriage:drawn", "visibilitychange"]) document.addEventListener(name, follow);
  follow();
})();
