// Saves each edit, and keeps it in the browser until the tool has confirmed it. page.py calls what is on `punsuite`.
(() => {
  const PAUSE_MS = 100;
  const PULSE_MS = 1500;
  const DOUBLE_CLICK_MS = 500;
  const byId = (id) => document.getElementById(id);
  const STOPPED = "has stopped. Start it again with the same command; this browser keeps what you type until then.";

  let edits = 0; // The tool's receipt says how many of them it has seen.
  let memo = null; // What the tool needs, beside the values, to take this form up again.
  let values = null; // The form's values, while they are not confirmed.
  let slot = null;
  let saving;
  const state = { unsent: false, stopped: false, clash: false };

  function mark(name, isOn) {
    state[name] = isOn;
    if (!byId("link")) return;
    byId("state").dataset.is = Object.keys(state).filter((each) => state[each]).join(" ");
    const stopped = state.unsent || values ? `Not saved: the tool ${STOPPED}` : `The tool ${STOPPED}`;
    const text = state.stopped ? stopped : state.unsent ? "Saving…" : "";
    if (byId("link").textContent !== text) byId("link").textContent = text;
  }

  function keep() {
    try {
      if (values) localStorage.setItem(slot, JSON.stringify({ memo, values }));
      else localStorage.removeItem(slot);
    } catch (error) {
      console.warn("This browser cannot keep unsaved text.", error);
    }
  }

  // Each tab has a slot. One with nothing in it takes over what a closed tab left.
  function unsaved(desk) {
    try {
      sessionStorage.punsuiteTab ??= Math.random();
      slot = `punsuite:${desk}:${sessionStorage.punsuiteTab}`;
      navigator.locks?.request(slot, { mode: "shared" }, () => new Promise(() => {}));
      return Object.keys(localStorage).filter((key) => key.startsWith(`punsuite:${desk}:`));
    } catch {
      return [];
    }
  }

  async function recover(desk) {
    const keys = unsaved(desk);
    const open = ((await navigator.locks?.query())?.held ?? []).map((lock) => lock.name);
    const key = keys.includes(slot) ? slot : keys.find((each) => !open.includes(each));
    if (!key) return "";
    const kept = localStorage.getItem(key);
    localStorage.removeItem(key);
    ({ memo, values } = JSON.parse(kept));
    keep();
    return kept;
  }

  function edited() {
    edits += 1;
    mark("unsent", true);
    clearTimeout(saving);
    saving = setTimeout(() => byId("save").click(), PAUSE_MS);
  }

  function sending(typed) {
    values = typed;
    keep();
  }

  function received(receipt) {
    const isNewView = receipt.memo && receipt.ticket !== memo?.ticket;
    if (isNewView && receipt.memo.item !== memo?.item) {
      scrollTo(0, 0);
      if (matchMedia("(pointer: fine)").matches) focusFirst();
    }
    memo = receipt.memo ?? memo;
    if (isNewView || receipt.edits === edits) {
      mark("unsent", false);
      if (receipt.saved) values = null;
    }
    mark("clash", receipt.clash);
    keep();
  }

  function focusFirst() {
    document.querySelector("#first :is(input, textarea)")?.focus({ preventScroll: true });
  }

  // Gradio's own `input` event misses a paste, and its `change` event also fires while a form is being filled in for
  // the next item. So the browser's events press a hidden button.
  addEventListener("input", (event) => event.target.closest("#form") && edited(), true);

  addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const goesOn = event.ctrlKey || event.metaKey;
    if (!goesOn && !(event.repeat && event.target.matches("button, #first *"))) return;
    event.preventDefault();
    event.stopPropagation();
    if (goesOn && !event.repeat) byId("next").click();
  }, true);

  // A second press of these would hit the next puzzle or hop, be it from a double click or from a typed space.
  let pressedAt = -Infinity;
  addEventListener("click", (event) => {
    const button = event.target.closest("button.once");
    if (!button) return;
    const isRepeat = event.detail > 1 || event.timeStamp - pressedAt < DOUBLE_CLICK_MS;
    pressedAt = event.timeStamp;
    if (isRepeat) event.stopPropagation();
    if (button.id === "give-up") focusFirst();
    else button.blur();
  }, true);

  // A tool that was started again knows nothing of this page, which is loaded anew and hands over what it kept.
  let start = null;
  async function pulse() {
    try {
      const reply = await fetch("gradio_api/app_id", { cache: "no-store", signal: AbortSignal.timeout(10000) });
      const now = (await reply.json()).app_id;
      if (now !== (start ??= now)) location.reload();
      mark("stopped", false);
    } catch {
      mark("stopped", true);
    }
    setTimeout(pulse, PULSE_MS);
  }
  pulse();

  window.punsuite = { edited, edits: () => edits, received, recover, sending };
})();
