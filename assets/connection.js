// Asks the server about jobs and new results, one request at a time, and says when it does not answer.
(function () {
  const loopscope = (window.loopscope = window.loopscope || {});
  const PAUSE_MS = 1000; // between an answer and the next request
  const PATIENCE_MS = 30000;
  const RECOVERY_SHOWN_MS = 6000;
  const UNAUTHORIZED = 401;
  const LOST = "LoopScope's server does not answer, so this page cannot change. Check that it is running and that you are connected. The page carries on by itself when it is back.";
  const NEW_TOKEN = "LoopScope's server has been started again. Open the new link that it printed in the terminal.";
  const shown = {};
  let lost = false;
  let asking = false;
  let askAgain = false;
  let nextPoll, clearNotice;

  function show(id, property, value) {
    const text = JSON.stringify(value);
    if (shown[id] !== text) loopscope.set(id, { [property]: value });
    shown[id] = text;
  }

  function tell(words, kind) {
    clearTimeout(clearNotice);
    if (shown.connection !== words) loopscope.set("connection", { children: words, className: kind });
    shown.connection = words;
  }

  function lose(words) {
    lost = true;
    tell(words, "lost");
    show("jobs", "children", []);
  }

  function receive({ state, jobs }) {
    show("jobs", "children", jobs);
    // Dash drops a drawing when the next is asked for, so during a build a slow one would never arrive.
    if (!document.querySelector('#frame[data-dash-is-loading="true"]')) show("server-state", "data", state);
    if (lost) {
      lost = false;
      tell("The server answers again.", "back");
      clearNotice = setTimeout(() => tell("", ""), RECOVERY_SHOWN_MS);
      loopscope.resume();
    }
  }

  async function poll() {
    asking = true;
    askAgain = false;
    try {
      const answer = await fetch(loopscope.url("/status"), { signal: AbortSignal.timeout(PATIENCE_MS) });
      if (answer.ok) receive(await answer.json());
      else lose(answer.status === UNAUTHORIZED ? NEW_TOKEN : LOST);
    } catch {
      lose(LOST);
    }
    asking = false;
    nextPoll = setTimeout(poll, askAgain ? 0 : PAUSE_MS);
  }

  loopscope.pollNow = function () {
    clearTimeout(nextPoll);
    if (asking) askAgain = true;
    else poll();
  };
})();
