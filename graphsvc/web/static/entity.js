"use strict";
// One entity: its neighbourhood, the evidence for a tie, and its treatment.
const FILTERS = ["collection", "origin", "since", "until", "outlet", "min_confidence"];
let network;

async function entityView(values, collection) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, values[name]]));
  const chosen = { ...filters, collection: collection.collection, origin: values.origin || (collection.predicted ? "reviewed" : "label") };
  const asked = { ...chosen, entity: values.entity };
  const [limit, period] = [values.limit || "6", values.period || "month"];
  const [rows, timeline, outlets, words] = await Promise.all([
    api("neighbours", { ...asked, limit }), api("timeline", { ...asked, period }),
    api("outlets", { ...asked, outlet: "" }), api("partisan", { entity: values.entity }).catch(() => []),
  ]);
  const entity = rows[0]?.entity ?? values.entity;
  const ties = rows.map((row) => ({
    ...row, name: row.neighbour.replace(/ \([^()]*\)$/, ""), outgoing: !row.relation.endsWith(" by"),
    polarity: row.relation.startsWith("support") ? "POS" : "NEG",
    chosen: row.neighbour === values.other && row.relation === values.relation,
  }));
  const tie = ties.find((each) => each.chosen) ?? ties.filter((each) => each.shared).sort((a, b) => b.count - a.count)[0];
  if (tie) tie.chosen = true;
  const tieAddress = (each) => address("entity", { ...values, other: each.neighbour, relation: each.relation });
  const canvas = el("div.network");
  const view = el("div", {},
    el("div.title", {}, el("h1", {}, entity), nameControl(entity)),
    filterBar(values, chosen, outlets, limit),
    el("div.split", {},
      el("section.card", {},
        el("div.ends", {}, el("h2", {}, "Stances on them"), el("span.legend", {}, el("i.POS"), "supports", el("i.NEG"), "opposes"), el("h2", {}, "Their stances")),
        ties.length ? canvas : el("p.quiet", {}, "No stance passes these filters."),
        el("details", {}, el("summary.quiet", {}, "Click a name to go there, or a line for its sentences. As a list:"),
          el("ul", {}, ties.map((each) => el("li", {}, el("a", { href: tieAddress(each) }, `${each.relation} ${each.neighbour} (${each.count})`)))))),
      el("section.card.evidence", {}, tie && await evidencePanel(entity, tie, asked))),
    el("div.thirds", {},
      el("section.card", {}, el("div.ends", {}, el("h2", {}, "Over time"),
        Object.assign(select("period", ["week", "month", "quarter", "year"].map((x) => [x, `by ${x}`]), period),
          { ariaLabel: "Period", onchange: (event) => change({ period: event.target.value }) })),
        timeline.length ? timelineChart(timeline) : el("p.quiet", {}, "No dated stance is aimed at them.")),
      el("section.card", {}, el("h2", {}, "By outlet"), outlets.length ? outletChart(outlets.slice(0, 8)) : el("p.quiet", {}, "No stance is aimed at them.")),
      el("section.card", {}, el("h2", {}, "In partisan forums"), wordPanel(words))));
  view.shown = () => {
    network?.destroy();
    const walk = (each) => { location.hash = address("entity", { ...filters, entity: each.neighbour }); };
    network = ties.length ? drawNetwork(canvas, entity.replace(/ \([^()]*\)$/, ""), ties, walk, (each) => { location.hash = tieAddress(each); }) : null;
  };
  return view;
}

function filterBar(values, chosen, outlets, limit) {
  const names = outlets.map((row) => row.outlet).filter(Boolean).sort();
  const origins = [["reviewed", "Predicted, as corrected"], ["model", "Predicted"], ["label", "Labelled"]];
  const form = el("form.filters", { onchange: () => change(formValues(form)) },
    field("From", el("input", { type: "date", name: "since", value: values.since ?? "" })),
    field("To", el("input", { type: "date", name: "until", value: values.until ?? "" })),
    field("Outlet", select("outlet", [["", "All"], ...names.map((name) => [name, name])], values.outlet)),
    field("Confidence", select("min_confidence", [["", "Any"], ...["0.3", "0.5", "0.7"].map((x) => [x, `${x} or more`])], values.min_confidence)),
    field("Stances", select("origin", origins, chosen.origin)),
    field("Neighbours", select("limit", ["6", "12", "25", "50"].map((x) => [x, `Top ${x} of each kind`]), limit)));
  return form;
}

async function evidencePanel(entity, tie, asked) {
  const [source, target] = tie.outgoing ? [entity, tie.neighbour] : [tie.neighbour, entity];
  const [collection, article] = tie.article.split(/\/(.*)/s);
  const rows = tie.shared
    ? (await api("evidence", { ...asked, other: tie.neighbour, limit: 1000 })).filter((row) => row.source === source && row.polarity === tie.polarity)
    : [{ text: tie.evidence, collection, article, origin: "label" }];
  return [
    el(`h2.stance.${tie.polarity}`, {}, source, " ", el("b", {}, VERBS[tie.polarity]), " ", target),
    el("p.quiet", {}, `${plural(tie.count, "statement")} in ${plural(tie.articles, "article")}`, tie.count > Math.min(rows.length, 100) && "; the surest are shown"),
    rows.slice(0, 100).map((row) => el("blockquote", {}, el("p", {}, row.text), el("footer.quiet", {},
      el("a", { href: address("article", { collection: row.collection, id: row.article, sentence: row.sentence }) }, row.title ?? "The article"),
      [row.outlet, row.date, row.origin === "model" && row.confidence.toFixed(2)].filter(Boolean).map((part) => ` · ${part}`),
      stanceControls({ collection: row.collection, article: row.article, sentence: row.sentence }, row)))),
  ];
}

function wordPanel(rows) {
  if (!rows.length) return el("p.quiet", {}, "KG-lib and KG-con say nothing of them, or are not loaded: run ", el("code", {}, "graphsvc ingest"), ".");
  const side = (name, key) => el("div", {}, el("h3", {}, name), el("ul.words", {}, rows.slice(0, 7).filter((row) => row[`${key}_word`]).map((row) =>
    el("li", { title: row[`${key}_examples`].join("\n") }, row[`${key}_examples`][0]))));
  return el("div.halves", {}, side("Liberal (KG-lib)", "left"), side("Conservative (KG-con)", "right"));
}
