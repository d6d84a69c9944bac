// The case browser. The address holds the view, and the controls and the list are both drawn from it.
(async () => {
  const PAGE_SIZE = 10;
  const DISAGREE = "models disagree";
  const section = document.getElementById("cases");
  const form = document.getElementById("case-filters");
  const controls = form.elements;
  const list = document.getElementById("case-list");
  const count = document.getElementById("case-count");
  let view;
  let loaded;
  let renders = 0;

  async function unpack(name) {
    const block = document.getElementById(name);
    if (block.dataset.encoding === "json") return JSON.parse(block.textContent);
    const packed = atob(block.textContent);
    const bytes = new Uint8Array(packed.length);
    for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  }

  const isGraded = (reply) => !["unscored", "not graded"].includes(reply.verdict);

  function resultsOf(reply) {
    return [
      reply.verdict,
      reply.status !== "ok" && `status: ${reply.status}`,
      reply.outcome && `outcome: ${reply.outcome}`,
      reply.pattern && `pattern: ${reply.pattern}`,
    ].filter(Boolean);
  }

  async function load(group) {
    const [items, ...runs] = await Promise.all([group.items, ...group.runs.map((run) => run.block)].map(unpack));
    const cases = items.map((item) => {
      const tags = Object.entries(item.tags).flatMap(([tag, values]) => values.map((value) => `${tag}: ${value}`));
      return { item, tags, replies: [], right: 0, scored: 0 };
    });
    const results = new Set();
    runs.forEach((replies, place) => replies.forEach((reply) => {
      const found = cases[reply.item];
      reply.run = group.runs[place];
      found.replies.push(reply);
      found.right += reply.verdict === "right";
      found.scored += isGraded(reply);
      for (const result of resultsOf(reply)) results.add(result);
    }));
    const plainFirst = (a, b) => a.includes(":") - b.includes(":") || a.localeCompare(b);
    return {
      group,
      cases,
      results: [...(group.runs.length > 1 ? [DISAGREE] : []), ...[...results].sort(plainFirst)],
      tags: [...new Set(cases.flatMap((found) => found.tags))].sort(),
    };
  }

  function disagree(replies) {
    const scored = replies.filter(isGraded);
    return new Set(scored.map((reply) => reply.verdict)).size > 1 && new Set(scored.map((reply) => reply.run)).size > 1;
  }

  // Side by side, one reply that fits the filters brings the others along.
  function matching(chosen) {
    const sought = view.search.trim().toLowerCase();
    const has = (...texts) => texts.some((text) => text?.toLowerCase().includes(sought));
    const matches = loaded.cases.filter(({ item, tags }) =>
      (!view.tag || tags.includes(view.tag)) && (!view.id || [item.id, item.subject].includes(view.id))).map((found) => {
      const named = !sought || has(found.item.id, found.item.gold);
      const asked = found.replies.filter((reply) => !chosen.length || chosen.includes(reply.run));
      const anyResult = !view.result || (view.result === DISAGREE && disagree(asked));
      const fitting = asked.filter((reply) =>
        (anyResult || resultsOf(reply).includes(view.result)) && (named || has(reply.answer, reply.response)));
      return { ...found, replies: chosen.length > 1 && fitting.length ? asked : fitting };
    }).filter((found) => found.replies.length);
    const ease = (found) => found.right / (found.scored || 1);
    if (view.order) matches.sort((a, b) => (view.order === "hardest" ? 1 : -1) * (ease(a) - ease(b)));
    return matches;
  }

  function offer(select, blank, values, chosen, names = {}) {
    const named = (value) => new Option(Object.hasOwn(names, value) ? names[value] : value, value);
    select.replaceChildren(new Option(blank, ""), ...values.map(named));
    select.value = chosen;
  }

  function chip(text, changes) {
    const button = Object.assign(element("button", "chip", written("bdi", "", text), " ✕"), { type: "button" });
    button.setAttribute("aria-label", `Remove ${text}`);
    button.addEventListener("click", () => change(changes));
    return button;
  }

  function drawControls() {
    const labels = loaded.group.runs.map((run) => run.label);
    const others = labels.filter((label) => !view.models.includes(label));
    controls.task.value = view.task;
    offer(controls.model, "all", labels, view.models[0] ?? "");
    offer(controls.beside, "add a model", others, "");
    controls.beside.disabled = !others.length;
    offer(controls.result, "all", loaded.results, view.result, loaded.group.verdicts);
    offer(controls.tag, "all", loaded.tags, view.tag);
    controls.order.value = view.order;
    if (controls.search.value !== view.search) controls.search.value = view.search;
    const beside = view.models.length > 1 ? view.models : [];
    document.getElementById("case-chips").replaceChildren(
      ...beside.map((label) => chip(label, { models: view.models.filter((other) => other !== label) })),
      ...(view.id ? [chip(`only ${view.id}`, { id: "" })] : []));
  }

  function drawList() {
    const chosen = view.models.map((label) => loaded.group.runs.find((run) => run.label === label));
    const matches = matching(chosen);
    view.page = Math.max(1, Math.min(view.page, Math.ceil(matches.length / PAGE_SIZE)));
    const start = (view.page - 1) * PAGE_SIZE;
    const end = Math.min(matches.length, start + PAGE_SIZE);
    const linkTo = (id) => address.write({ task: view.task, models: view.models, id });
    const context = { group: loaded.group, library, steps: index.steps, chosen, linkTo };
    list.replaceChildren(...matches.slice(start, end).map((match) => caseView(match, context)));
    count.textContent = matches.length ? `Items ${start + 1} to ${end} of ${matches.length}` : "No item matches.";
    for (const button of document.querySelectorAll(".pager button")) {
      button.disabled = button.dataset.step < 0 ? view.page === 1 : end === matches.length;
    }
  }

  // Drops what this task does not have from the view, and returns it.
  function fitView() {
    const offered = { result: loaded.results, tag: loaded.tags, order: ["hardest", "easiest"] };
    const lacking = view.models.filter((label) => !loaded.group.runs.some((run) => run.label === label));
    view.models = view.models.filter((label) => !lacking.includes(label));
    for (const name of Object.keys(offered).filter((each) => view[each] && !offered[each].includes(view[each]))) {
      lacking.push(view[name]);
      view[name] = "";
    }
    return lacking;
  }

  async function render() {
    const turn = ++renders;
    const named = groups.find((each) => each.key === view.task);
    const group = named ?? groups.find((each) => each.hops) ?? groups[0];
    if (loaded?.group !== group) {
      list.setAttribute("aria-busy", "true");
      count.textContent = "Loading…";
      const fresh = await load(group);
      if (turn !== renders) return;
      loaded = fresh;
    }
    const lacking = [...(view.task && !named ? [view.task] : []), ...fitView()];
    view.task = group.key;
    const notice = document.getElementById("case-notice");
    notice.textContent = `Not among these cases, so left out of the view: ${lacking.join(", ")}.`;
    notice.hidden = !lacking.length;
    drawControls();
    drawList();
    document.querySelector("nav a.cases").href = address.write(view);
    list.setAttribute("aria-busy", "false");
  }

  // The view is kept with the history's entry too, for when the address names another section.
  const remember = (hash) => history.replaceState({ cases: address.write(view) }, "", hash);

  async function change(changes) {
    view = { ...view, page: 1, ...changes };
    await render();
    remember(address.write(view));
  }

  async function followAddress() {
    const isOfCases = address.isOfCases(location.hash);
    const stated = isOfCases ? location.hash : history.state?.cases;
    view = stated || !view ? address.read(stated ?? "") : view;
    await render();
    remember();
    if (isOfCases) section.scrollIntoView();
  }

  function changesBy({ name, value }) {
    const [first = loaded.group.runs[0].label, ...beside] = view.models;
    if (name === "model") return { models: value ? [...new Set([value, ...beside])] : [] };
    if (name === "beside") return { models: [...new Set([first, ...beside, value])].filter(Boolean) };
    if (name !== "task") return { [name]: value };
    // Another task has other items about the same picture.
    return { task: value, id: loaded.cases.find(({ item }) => item.id === view.id)?.item.subject ?? view.id };
  }

  const [index, library] = await Promise.all(["case-index", "library"].map(unpack));
  const { groups } = index;
  controls.task.append(...groups.map((group) => new Option(group.title, group.key)));
  await followAddress();
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => event.target === controls.search && change(changesBy(event.target)));
  form.addEventListener("change", (event) => event.target !== controls.search && change(changesBy(event.target)));
  addEventListener("hashchange", followAddress);
  for (const button of document.querySelectorAll(".pager button")) {
    button.addEventListener("click", async () => {
      await change({ page: view.page + Number(button.dataset.step) });
      form.scrollIntoView();
    });
  }
})().catch((error) => {
  document.getElementById("case-count").textContent = `This browser cannot show the cases: ${error.message}`;
  throw error;
});
