"use strict";
// The article view. `tools` comes from the served page: how to link a name, and controls for stances and sentences.
function articleView(record, tools = {}) {
  const why = new Map((record.leaning.explanation?.sentences ?? []).map((item) => [item.sentence, item.effect]));
  const stances = Map.groupBy(record.stances, (stance) => stance.sentence);
  const mentions = new Map(record.entities.map((entity) => [entity.name, []]));
  for (const entity of record.entities) mentions.get(entity.name).push(...entity.mentions);
  const rows = record.sentences.map((sentence, index) => {
    const own = stances.get(index) ?? [];
    const opens = index && sentence.start - record.sentences[index - 1].end > 1;
    const text = el(why.has(index) ? "p.moved" : "p", {}, markedText(sentence, own, mentions));
    const notes = own.map((stance) => stanceLine(stance, tools));
    const row = el(opens ? "div.row.opens" : "div.row", {}, text, el("div.margin", {}, notes, tools.adder?.(index)));
    row.dataset.sentence = index;
    return sentence.text && row;
  });
  const source = /^https?:\/\//.test(record.url ?? "") && el("a", { href: record.url, rel: "noreferrer" }, " · source");
  return el("article", {},
    el("h1", {}, record.title ?? "Untitled article"),
    el("p.quiet", {}, [record.outlet, record.date, plural(record.stances.length, "stance")].filter(Boolean).join(" · "), source),
    record.notes.map((note) => el("p.note", {}, note)),
    record.leaning.label && leaningPanel(record, why, tools),
    el("div.text", {}, rows));
}

function leaningPanel(record, why, tools) {
  const { label, scores } = record.leaning;
  const known = ["left", "center", "right"];
  const line = (name, score, kind) => el("div.score", {}, el("span", {}, name), bar(score, kind), percent(score));
  const reasons = [...why].slice(0, 3).map(([index, effect]) =>
    el("li", {}, el("b", {}, `+${(100 * effect).toFixed(1)} `), record.sentences[index].text));
  return el("section.card.leaning", {},
    el("div", {}, el("h2", {}, `Leaning: ${label}`),
      Object.entries(scores).map(([name, score]) => line(name, score, known.includes(name) ? name : "center")),
      line("hyperpartisan", record.hyperpartisan, "center"),
      el("p.quiet", {}, "Which side's outlets it reads like. One article is weak evidence.")),
    el("div", {}, el("h2", {}, "The sentences behind it"),
      record.leaning.explanation ? el("ol", {}, reasons) : tools.explainer?.(),
      why.size > 0 && el("p.quiet", {}, "Points that the score loses without each. They are shaded in the text.")));
}

function stanceLine(stance, tools) {
  const name = (end) => tools.link?.(stance[`${end}_id`], stance[end]) ?? stance[end];
  const origin = { correction: "yours", label: "label" }[stance.origin] ?? stance.confidence.toFixed(2);
  return el(`div.stance.${stance.polarity}`, {},
    name("source"), " ", el("b", {}, VERBS[stance.polarity]), " ", name("target"), " ",
    el("span.quiet", { title: "Confidence" }, origin), tools.controls?.(stance));
}

// Offsets count code points, as Python does.
function markedText(sentence, stances, mentions) {
  const characters = Array.from(sentence.text);
  const spans = stances.flatMap((stance) => [["source", "source"], ["target", stance.polarity]].flatMap(([end, kind]) =>
    (mentions.get(stance[end]) ?? []).filter((m) => m.start >= sentence.start && m.end <= sentence.end)
      .map((m) => ({ start: m.start - sentence.start, end: m.end - sentence.start, kind, name: stance[end] }))));
  const parts = [];
  let at = 0;
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start < at) continue;
    parts.push(characters.slice(at, span.start).join(""));
    parts.push(el(`mark.${span.kind}`, { title: span.name }, characters.slice(span.start, span.end).join("")));
    at = span.end;
  }
  return [...parts, characters.slice(at).join("")];
}
