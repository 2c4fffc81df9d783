"use strict";
// Controls that correct a stance or a name in place.
const button = (text, work, title = "") => el("button.small", { type: "button", title, onclick: action(work) }, text);

function stanceForm(place, found, anchor) {
  const input = (name) => el("input", { name, required: true, value: found?.[name] ?? "", placeholder: name, ariaLabel: name });
  const form = el("form.inline", { onsubmit: action(() => correct(place, found, formValues(form))) },
    input("source"), select("polarity", Object.entries(VERBS), found?.polarity), input("target"),
    el("button", {}, "Save"), button("Cancel", () => form.replaceWith(anchor)));
  anchor.replaceWith(form);
  form.querySelector("input").focus();
}

async function correct(place, found, right) {
  await api("corrections/stance", {}, { ...place, found, right });
  await render();
}

// `place` is the stance's collection, article and sentence.
function stanceControls(place, stance) {
  if (stance.origin === "label") return null;
  const found = { source: stance.source_id ?? stance.source, polarity: stance.polarity, target: stance.target_id ?? stance.target };
  const controls = el("span.controls", {},
    stance.origin === "model" && button("Confirm", () => correct(place, found, found)),
    button("Fix", () => stanceForm(place, found, controls)),
    button("Reject", () => correct(place, found, null)));
  return controls;
}

function stanceAdder(place) {
  const adder = el("span.controls.adder", {}, button("Add a stance", () => stanceForm(place, null, adder)));
  return adder;
}

function nameControl(entity) {
  const form = el("form.inline", {
    onsubmit: action(async () => {
      const { name, how } = formValues(form);
      await api("corrections/name", {}, { old: entity, new: name, rename: how === "rename" });
      change({ entity: name, other: "" });
    }),
  }, select("how", [["merge", "Merge into"], ["rename", "Rename to"]]),
    el("input", { name: "name", required: true, ariaLabel: "Name" }), el("button", {}, "Save"));
  const opener = button("Correct the name", () => opener.replaceWith(form));
  return opener;
}
