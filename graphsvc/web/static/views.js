"use strict";
// The other views, and the router.
const PASTED = "pasted"; // the collection of what is read here, which keeps it out of a study
const PAGE = 50;
const explained = new Map(); // leanings with their explanations, which are not stored
let turn = 0;

async function homeView(values, collection) {
  const busiest = collection ? await api("entities", { collection: collection.collection, limit: 18 }) : [];
  return el("div.split", {}, readerCard(), el("section.card", {}, busiest.length
    ? [el("h2", {}, `Most discussed in “${collection.collection}”`), entityList(busiest)]
    : [el("h2", {}, "How to begin"), el("p", {}, "There are no stances here yet. Paste an article, or load a corpus from the command line:"),
      el("pre", {}, "graphsvc predict articles.csv\ngraphsvc ingest"),
      el("p", {}, "The first reads your articles: tables, Nexis exports, pages, PDFs. The second loads the knowledge graphs.")]));
}

function readerCard() {
  const options = { collection: PASTED, explain: true };
  const show = (record) => {
    if (!record.saved) throw new Error(record.notes.at(-1));
    explained.set(`${PASTED}/${record.id}`, record.leaning);
    location.hash = address("article", { collection: PASTED, id: record.id });
  };
  const read = async (file) => show(await api("predict/file", { ...options, ending: file.name.split(".").at(-1).toLowerCase() }, file));
  const form = el("form.card.reader", {
    onsubmit: action(async () => show(await api("predict", {}, { ...options, text: form.elements.text.value }))),
    ondragover: (event) => event.preventDefault(),
    ondrop: (event) => event.dataTransfer.files.length && action(() => read(event.dataTransfer.files[0]))(event),
  },
  el("h1", {}, "Who supports and opposes whom?"),
  el("textarea", { name: "text", required: true, ariaLabel: "Article", placeholder: "Paste an article, with its headline first, or drop a text, HTML, PDF or DOCX file here." }),
  el("div.ends", {}, el("button", {}, "Read it"),
    el("input", { type: "file", ariaLabel: "Article file", accept: ".txt,.md,.html,.htm,.pdf,.docx", onchange: action((event) => read(event.target.files[0])) })));
  return form;
}

function entityList(rows) {
  return el("table.list", {}, rows.map((row) => el("tr", {},
    el("td", {}, el("a", { href: address("entity", { entity: row.entity }) }, row.entity)),
    el("td.wide", {}, bar(row.stances / rows[0].stances, "center")), el("td.quiet", {}, row.stances))));
}

async function searchView(values, collection) {
  const rows = await api("entities", { collection: collection.collection, text: values.text });
  return el("section.card.narrow", {}, el("h1", {}, `“${values.text ?? ""}”`),
    rows.length ? entityList(rows) : el("p", {}, "No entity of that name has a stance in this collection."));
}

async function articlesView(values, collection) {
  const skip = Number(values.skip ?? 0);
  const rows = await api("articles", { collection: collection.collection, text: values.text, skip, limit: PAGE + 1 });
  const pager = (text, to) => el("a", { href: address("articles", { ...values, skip: to }) }, text);
  return el("section.card", {},
    el("div.ends", {}, el("h1", {}, plural(collection.articles, "article")),
      el("input", { type: "search", placeholder: "Title or outlet", value: values.text ?? "", onchange: (event) => change({ text: event.target.value, skip: "" }) })),
    el("table.list", {}, rows.slice(0, PAGE).map((row) => el("tr", {},
      el("td", {}, el("a", { href: address("article", { collection: row.collection, id: row.id }) }, row.title ?? row.id)),
      [row.outlet, row.date, row.leaning].map((cell) => el("td.quiet", {}, cell))))),
    el("div.ends", {}, skip > 0 && pager("Newer", Math.max(0, skip - PAGE)), rows.length > PAGE && pager("Older", skip + PAGE)));
}

async function storedView({ id, sentence }, { collection }) {
  const record = await api("article", { id, collection });
  const key = `${collection}/${id}`;
  const place = (number) => ({ collection, article: id, sentence: number });
  const view = articleView({ ...record, leaning: { ...record.leaning, explanation: explained.get(key)?.explanation } }, {
    link: (entity, name) => (entity ? el("a", { href: address("entity", { entity }) }, name) : name),
    controls: (stance) => stanceControls(place(stance.sentence), stance),
    adder: (number) => stanceAdder(place(number)),
    explainer: () => button("Find them", async () => {
      const sentences = record.sentences.map((each) => each.text);
      explained.set(key, (await api("predict", {}, { sentences, title: record.title, date: record.date, save: false, explain: true })).leaning);
      await render();
    }),
  });
  const row = sentence && view.querySelector(`[data-sentence="${Number(sentence)}"]`);
  row?.classList?.add("asked");
  view.shown = () => row?.scrollIntoView?.({ block: "center" });
  return view;
}

async function correctionsView() {
  const steps = [...Map.groupBy(await api("corrections"), (row) => row.step).values()].reverse();
  return el("section.card", {}, el("h1", {}, "Corrections"),
    !steps.length && el("p", {}, "None yet. Point at a stance to confirm, fix or reject it."),
    el("table.list", {}, steps.map(([row, ...more]) => el("tr", {}, el("td.quiet", {}, row.action),
      el("td", {}, [...new Set([row.from, row.to])].filter(Boolean).join(" → "), more.length > 0 && `, and ${more.length} more`, el("div.quiet", {}, row.text)),
      el("td", {}, button("Undo", () => api("corrections/undo", {}, { step: row.step }).then(render)))))));
}

function tokenView() {
  const form = el("form.card.narrow", { onsubmit: action(() => { sessionStorage.setItem("token", formValues(form).token); return render(); }) },
    el("h1", {}, "This server needs its token"), el("input", { type: "password", name: "token", ariaLabel: "Token" }), " ", el("button", {}, "Enter"));
  return form;
}

const VIEWS = new Map(Object.entries({ search: searchView, entity: entityView, articles: articlesView, article: storedView, corrections: correctionsView }));

async function render() {
  const mine = ++turn;
  const { view, values } = here();
  const main = document.querySelector("main");
  main.ariaBusy = "true";
  let content = el("div");
  let problem = null;
  try {
    const all = await api("collections");
    const named = (name) => all.find((row) => row.collection === name);
    if (values.collection && !named(values.collection)) problem = new Error(`No collection is named “${values.collection}”.`);
    const collection = named(values.collection) ?? named("default") ?? all.toSorted((a, b) => b.articles - a.articles)[0];
    const picker = document.querySelector("#collection");
    picker.replaceChildren(...select("", all.map((row) => [row.collection, row.collection]), collection?.collection).children);
    Object.assign(picker, { hidden: !all.length, value: collection?.collection ?? "" });
    content = await ((collection && !problem && VIEWS.get(view)) || homeView)(values, collection);
  } catch (error) {
    if (error.status === 401) content = tokenView();
    else problem = error;
  }
  if (mine !== turn) return;
  report(problem);
  const links = [["", "Read"], ["articles", "Articles"], ["corrections", "Corrections"]];
  document.querySelector("nav").replaceChildren(...links.map(([to, text]) => el("a", { href: address(to), ariaCurrent: to === view ? "page" : null }, text)));
  if (main.dataset.view !== view) scrollTo(0, 0);
  main.dataset.view = view;
  main.replaceChildren(content);
  content.shown?.();
  document.title = `${main.querySelector("h1")?.textContent ?? ""} · graphsvc`;
  main.ariaBusy = "false";
}

document.querySelector("#search").onsubmit = action((event) => { location.hash = address("search", formValues(event.target)); });
document.querySelector("#collection").onchange = (event) => {
  const collection = event.target.value;
  if (here().view === "article") location.hash = address("articles", { collection });
  else change({ collection, origin: "", outlet: "", skip: "" });
};
addEventListener("hashchange", render);
render();
