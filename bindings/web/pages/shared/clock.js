const IDLE_SECONDS = 15 * 60;

/**
 * Returns a function that gives the seconds elapsed since this call. The monotonic clock stops
 * while a phone sleeps, and the wall clock can be set back, so it takes the larger of the two.
 */
export function stopwatch() {
  const [calendar, steady] = [Date.now(), performance.now()];
  return () => Math.max(Math.abs(Date.now() - calendar), performance.now() - steady) / 1000;
}

/**
 * Calls `lock` after 15 minutes without a touch or a key. Timers sleep with the phone, so it also
 * checks on waking, and before any input takes effect.
 * @param {() => void} lock
 */
export function whenIdle(lock) {
  let idle = stopwatch();
  const check = () => {
    const isOver = idle() >= IDLE_SECONDS;
    if (isOver) lock();
    return isOver;
  };
  setInterval(check, 1000);
  document.addEventListener("visibilitychange", check);
  for (const type of ["pointerdown", "keydown", "click", "input"]) {
    addEventListener(type, (event) => {
      if (check()) {
        event.preventDefault();
        event.stopImmediatePropagation();
      } else {
        idle = stopwatch();
      }
    }, { capture: true });
  }
}
