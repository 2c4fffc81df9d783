"use strict";
// The API and the address. All that a view shows follows from its address, as in #/entity?entity=Joe+Biden.
function encode(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value || value === 0)).toString();
}

async function api(path, values = {}, body) {
  const token = sessionStorage.getItem("token");
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const options = body ? { method: "POST", body: isFile ? body : JSON.stringify(body) } : {};
  const response = await fetch(`/api/${path}?${encode(values)}`, { headers, ...options });
  const result = await response.json();
  if (!response.ok) throw Object.assign(new Error(result.detail), { status: response.status });
  return result;
}

function here() {
  const [view, query] = location.hash.slice(2).split(/\?(.*)/s);
  return { view: view ?? "", values: Object.fromEntries(new URLSearchParams(query)) };
}

const address = (view, values = {}) => `#/${view}?${encode({ collection: here().values.collection, ...values })}`;
const change = (values) => { location.hash = address(here().view, { ...here().values, ...values }); };

function report(error) {
  Object.assign(document.querySelector("#problem"), { textContent: error?.message ?? "", hidden: !error });
}

// An event handler that shows its failure, and is busy while it runs.
function action(work) {
  return async (event) => {
    event.preventDefault();
    const target = event.currentTarget;
    if (target.ariaBusy === "true") return;
    target.ariaBusy = "true";
    report(null);
    await Promise.resolve().then(() => work(event)).catch(report);
    target.ariaBusy = "false";
  };
}

const field = (label, control) => el("label", {}, label, control);
const formValues = (form) => Object.fromEntries(new FormData(form));

function select(name, options, chosen) {
  return el("select", { name }, options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}
