// Keeping the screen on. Browsers allow it only over HTTPS and on this machine, and end it whenever the page is hidden.

/** Until the function that it returns is called. */
export function stayAwake() {
  const over = new AbortController();
  let lock;
  const renew = async () => {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (over.signal.aborted) lock?.release();
  };
  for (const name of ["visibilitychange", "click"]) document.addEventListener(name, renew, { signal: over.signal }); // Safari may want a tap
  renew();
  return () => {
    over.abort();
    lock?.release();
  };
}
