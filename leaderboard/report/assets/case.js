// How one case looks. Everything from a run reaches the page as a text node, never as markup.
const FIRST_REPLIES = 6;
const DEEPEST_JSON = 6;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

// Text from a run or a set, which takes its direction from its own script.
const written = (tag, className, text) => text && Object.assign(element(tag, className, text), { dir: "auto" });

const folded = (title, text) => text && element("details", "", element("summary", "", title), written("pre", "", text));

function badge(kind, text = kind) {
  const made = element("span", "badge", text);
  made.dataset.kind = kind;
  return made;
}

const isObject = (value) => value !== null && typeof value === "object";

function jsonView(value, steps, depth = 0) {
  if (!isObject(value) || depth > DEEPEST_JSON) return written("span", "text", isObject(value) ? JSON.stringify(value) : String(value));
  if (Array.isArray(value)) return element("ol", "steps", ...value.map((each) => element("li", "", jsonView(each, steps, depth + 1))));
  const { type, text, ...others } = value;
  if (typeof type === "string" && typeof text === "string" && !Object.keys(others).length) {
    return element("span", "", badge("step", Object.hasOwn(steps, type) ? steps[type] : type), " ", written("bdi", "", text));
  }
  return element("dl", "", ...Object.entries(value).flatMap(([key, each]) =>
    [written("dt", "", key), element("dd", "", jsonView(each, steps, depth + 1))]));
}

// A reply that holds a JSON object is laid out as its steps, between whatever it says around them.
function responseView(text, steps) {
  const [start, end] = [text.indexOf("{"), text.lastIndexOf("}") + 1];
  let value;
  try {
    value = JSON.parse(text.slice(start, end));
  } catch {
    return [written("pre", "", text)];
  }
  const [before, after] = [text.slice(0, start), text.slice(end)].map((part) => part.replace(/```\w*/g, "").trim());
  const laidOut = element("div", "json", jsonView(value, steps));
  return [written("pre", "", before), laidOut, written("pre", "", after), folded("As written", text)];
}

function replyView(reply, { group, steps }) {
  const scores = Object.entries(reply.scores ?? {}).map(([name, value]) => `${name} ${value}`);
  const confidence = reply.confidence !== undefined && `confidence ${Math.round(100 * reply.confidence)}%`;
  const result = reply.status === "ok" ? reply.pattern : reply.status;
  const facts = [reply.draw && `draw ${reply.draw}`, confidence, reply.outcome, result, ...scores, reply.unscored];
  const verdict = badge(reply.verdict, group.verdicts[reply.verdict]);
  const caveats = reply.run.caveats && element("span", "caveats", reply.run.caveats);
  const head = element("header", "", written("strong", "", reply.run.label), caveats, verdict, written("span", "answer", reply.answer));
  head.append(element("span", "note", facts.filter(Boolean).join(" · ")));
  const hops = (reply.hops ?? []).map(([id, category, found, evidence]) =>
    element("div", "hop", element("span", "note", `${id}. ${category}`), badge(found), written("span", "", evidence ?? "") || element("span")));
  const text = reply.error ?? reply.response;
  const response = text && text !== reply.answer ? responseView(text, steps) : [];
  const followUp = reply.follow_up ? [element("p", "note", "Asked for the answer alone:"), written("pre", "", reply.follow_up)] : [];
  return element("div", "reply", head, ...response, ...followUp, ...hops,
    folded("Thinking", reply.reasoning), folded("Judge", reply.judge), folded("Its prompt", reply.prompt));
}

function hopsView(hops) {
  return element("ol", "hops", ...hops.map((hop) => {
    const entry = element("li", "", badge("step", hop.category), " ", written("bdi", "", hop.text));
    if (/^\d+$/.test(hop.id)) entry.value = Number(hop.id);
    return entry;
  }));
}

function optionsView(item) {
  return element("ol", "options", ...item.options.map((text, place) =>
    element("li", "", written("bdi", "", text), " ", item.right_option === place && badge("right"))));
}

function puzzleView({ item, tags, right, scored }, { group, library, linkTo }) {
  const puzzle = library.puzzles[item.puzzle] ?? { hops: [] };
  const source = library.pictures[puzzle.picture];
  const picture = source ? Object.assign(new Image(), { src: source, alt: `Puzzle ${item.id}` }) : element("p", "note", "The picture is not in this report.");
  const link = Object.assign(element("a", "case-id", item.id), { href: linkTo(item.id) });
  const question = item.question ?? puzzle.hops.find((hop) => hop.id === item.hop)?.question;
  const tally = scored && `${right} of ${scored} ${group.verdicts.right ?? "right"}`;
  return element("div", "puzzle", picture,
    ...[group.notice ?? (puzzle.twin && "A twin: the picture was altered to break its pun."), item.notice].filter(Boolean).map((text) => element("p", "notice", text)),
    written("p", "question", question),
    written("h3", "", item.gold),
    item.tags.is_pun && written("p", "", puzzle.answer),
    item.options && optionsView(item),
    element("p", "note", link, ` · ${[tally, ...tags].filter(Boolean).join(" · ")}`),
    puzzle.hops.length && hopsView(puzzle.hops),
    puzzle.answer ? folded("Reference", puzzle.reference) : written("p", "", puzzle.reference),
    folded("Prompt", item.prompt));
}

function repliesView(replies, context) {
  const view = element("div", "", ...replies.slice(0, FIRST_REPLIES).map((reply) => replyView(reply, context)));
  const rest = replies.slice(FIRST_REPLIES);
  if (rest.length) {
    const more = element("button", "more", `Show ${rest.length} more`);
    more.addEventListener("click", () => more.replaceWith(...rest.map((reply) => replyView(reply, context))));
    view.append(more);
  }
  return view;
}

function sideBySide(replies, context) {
  return element("div", "side-by-side", ...context.chosen.map((run) => {
    const own = replies.filter((reply) => reply.run === run);
    const absent = () => element("div", "", written("strong", "", run.label), element("p", "note", "It was not asked this item."));
    return own.length ? repliesView(own, context) : absent();
  }));
}

function caseView(match, context) {
  const replies = (context.chosen.length > 1 ? sideBySide : repliesView)(match.replies, context);
  return element("article", "case", puzzleView(match, context), replies);
}
