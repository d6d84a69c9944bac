// The case browser. Everything from a run reaches the page as a text node, never as markup.
(async () => {
  const PAGE_SIZE = 10;
  const FIRST_REPLIES = 6;
  const form = document.getElementById("case-filters");
  const filters = form.elements;
  const list = document.getElementById("case-list");
  const count = document.getElementById("case-count");
  let cases = [];
  let matches = [];
  let page = 0;
  let loads = 0;

  async function unpack(name) {
    const block = document.getElementById(name);
    if (block.dataset.encoding === "json") return JSON.parse(block.textContent);
    const packed = atob(block.textContent);
    const bytes = new Uint8Array(packed.length);
    for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  }

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children.filter(Boolean));
    return made;
  }

  function badge(kind) {
    const made = element("span", "badge", kind);
    made.dataset.kind = kind;
    return made;
  }

  const folded = (title, text) => text && element("details", "", element("summary", "", title), element("pre", "", text));

  function offer(select, values) {
    const chosen = select.value;
    select.replaceChildren(new Option("all", ""), ...values.map((value) => new Option(value, value)));
    select.value = values.includes(chosen) ? chosen : "";
  }

  function resultsOf(reply) {
    return [
      reply.verdict,
      reply.status !== "ok" && `status: ${reply.status}`,
      reply.outcome && `outcome: ${reply.outcome}`,
      reply.pattern && `pattern: ${reply.pattern}`,
    ].filter(Boolean);
  }

  function replyView(reply) {
    const scores = Object.entries(reply.scores ?? {}).map(([name, value]) => `${name} ${value}`);
    const facts = [reply.status !== "ok" && reply.status, reply.outcome, reply.status === "ok" && reply.pattern, ...scores];
    const head = element("header", "", element("strong", "", reply.model), badge(reply.verdict));
    head.append(element("span", "answer", reply.answer), element("span", "note", facts.filter(Boolean).join(" · ")));
    const hops = (reply.hops ?? []).map(([id, category, verdict, evidence]) =>
      element("div", "hop", element("span", "note", `${id}. ${category}`), badge(verdict), element("span", "", evidence)));
    const text = reply.error ?? reply.response;
    const raw = text && text !== reply.answer && element("pre", "", text);
    return element("div", "reply", head, raw, ...hops, folded("Thinking", reply.reasoning), folded("Judge", reply.judge));
  }

  function puzzleView({ item, right, scored }) {
    const puzzle = library.puzzles[item.puzzle] ?? { hops: [] };
    const source = library.pictures[puzzle.picture];
    const picture = source ? Object.assign(new Image(), { src: source, alt: `Puzzle ${item.id}` }) : element("p", "note", "No picture.");
    const changed = item.tags.perturbation?.some((kind) => !["original", "context"].includes(kind));
    const tags = Object.entries(item.tags).map(([tag, values]) => `${tag}: ${values.join(", ")}`);
    return element("div", "", picture,
      source && changed && element("p", "note", "Shown as it was before the perturbation."),
      element("h3", "", item.gold),
      element("p", "note", [item.id, `${right} of ${scored} right`, ...tags].join(" · ")),
      puzzle.hops.length && element("ol", "", ...puzzle.hops.map((hop) => {
        const entry = element("li", "", badge(hop.category), " ", hop.text);
        if (/^\d+$/.test(hop.id)) entry.value = Number(hop.id);
        return entry;
      })),
      folded("Reference", puzzle.reference), folded("Prompt", item.prompt));
  }

  function caseView(match) {
    const replies = element("div", "", ...match.replies.slice(0, FIRST_REPLIES).map(replyView));
    const rest = match.replies.slice(FIRST_REPLIES);
    if (rest.length) {
      const more = element("button", "more", `Show ${rest.length} more`);
      more.addEventListener("click", () => more.replaceWith(...rest.map(replyView)));
      replies.append(more);
    }
    return element("article", "case", puzzleView(match), replies);
  }

  function show() {
    const start = page * PAGE_SIZE;
    const end = Math.min(matches.length, start + PAGE_SIZE);
    list.replaceChildren(...matches.slice(start, end).map(caseView));
    count.textContent = matches.length ? `Items ${start + 1} to ${end} of ${matches.length}` : "No item matches.";
    for (const button of document.querySelectorAll(".pager button")) {
      button.disabled = button.dataset.step < 0 ? page === 0 : end === matches.length;
    }
  }

  function filter() {
    const [model, result, tag, order] = ["model", "result", "tag", "order"].map((name) => filters[name].value);
    const sought = filters.search.value.trim().toLowerCase();
    const has = (...texts) => texts.some((text) => text?.toLowerCase().includes(sought));
    matches = cases.filter((found) => !tag || found.tags.includes(tag)).map((found) => {
      const named = !sought || has(found.item.id, found.item.gold);
      const replies = found.replies.filter((reply) => (!model || reply.model === model)
        && (!result || resultsOf(reply).includes(result)) && (named || has(reply.answer, reply.response)));
      return { ...found, replies };
    }).filter((found) => found.replies.length);
    const ease = (found) => found.right / (found.scored || 1);
    if (order) matches.sort((a, b) => (order === "hardest" ? 1 : -1) * (ease(a) - ease(b)));
    page = 0;
    show();
  }

  async function loadTask() {
    const load = ++loads;
    const group = groups[filters.task.selectedIndex];
    list.setAttribute("aria-busy", "true");
    count.textContent = "Loading…";
    const [items, ...runs] = await Promise.all([group.items, ...group.runs.map((run) => run.block)].map(unpack));
    if (load !== loads) return;
    cases = items.map((item) => {
      const tags = Object.entries(item.tags).flatMap(([tag, values]) => values.map((value) => `${tag}: ${value}`));
      return { item, tags, replies: [], right: 0, scored: 0 };
    });
    const results = new Set();
    runs.forEach((replies, place) => replies.forEach((reply) => {
      const found = cases[reply.item];
      reply.model = group.runs[place].label;
      found.replies.push(reply);
      found.right += reply.verdict === "right";
      found.scored += reply.verdict !== "unscored";
      for (const result of resultsOf(reply)) results.add(result);
    }));
    offer(filters.model, group.runs.map((run) => run.label));
    offer(filters.result, [...results].sort((a, b) => a.includes(":") - b.includes(":") || a.localeCompare(b)));
    offer(filters.tag, [...new Set(cases.flatMap((found) => found.tags))].sort());
    filter();
    list.setAttribute("aria-busy", "false");
  }

  const [groups, library] = await Promise.all(["case-index", "library"].map(unpack));
  filters.task.append(...groups.map((group) => new Option(group.title)));
  filters.task.selectedIndex = Math.max(0, groups.findIndex((group) => group.hops));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => (event.target === filters.task ? loadTask() : filter()));
  for (const button of document.querySelectorAll(".pager button")) {
    button.addEventListener("click", () => {
      page += Number(button.dataset.step);
      show();
      form.scrollIntoView();
    });
  }
  await loadTask();
})().catch((error) => {
  document.getElementById("case-count").textContent = `This browser cannot show the cases: ${error.message}`;
  throw error;
});
