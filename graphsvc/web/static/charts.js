"use strict";
// Support and opposition differ by line, arrowhead, sign and pattern as well as by colour.
const COLOURS = { POS: "#0b7a75", NEG: "#c2470c" };

// A bow tie: those who take a stance on the entity stand left, and its own targets right. Support is above.
function drawNetwork(container, entity, ties, onNode, onTie) {
  const most = Math.max(1, ...ties.map((tie) => tie.count));
  const elements = [{ data: { id: "centre", label: entity }, position: { x: 0, y: 0 }, classes: "centre" }];
  let rows = 1;
  for (const side of [-1, 1]) {
    const own = ties.filter((tie) => tie.outgoing === side > 0);
    const order = [...own.filter((tie) => tie.polarity === "POS").reverse(), ...own.filter((tie) => tie.polarity === "NEG")];
    rows = Math.max(rows, order.length);
    order.forEach((tie, place) => {
      const id = `${side} ${place}`;
      const y = 32 * (place - (order.length - 1) / 2);
      const label = tie.name.length > 30 ? `${tie.name.slice(0, 29)}…` : tie.name;
      const count = `${tie.polarity === "POS" ? "+" : "−"}${tie.count}`;
      const ends = side > 0 ? { source: "centre", target: id } : { source: id, target: "centre" };
      const classes = [side > 0 ? "right" : "left", tie.shared ? "shared" : "local"];
      elements.push({ data: { id, tie, label: side > 0 ? `${count}  ${label}` : `${label}  ${count}` }, position: { x: side * 190, y }, classes });
      elements.push({ data: { ...ends, tie, width: 1.5 + 7 * Math.sqrt(tie.count / most) }, classes: tie.polarity });
    });
  }
  container.style.height = `${Math.max(260, 32 * rows + 50)}px`;
  const font = { "font-family": "system-ui, sans-serif", color: "#1d2329" };
  const network = cytoscape({
    container, elements, layout: { name: "preset", padding: 16 }, maxZoom: 1.15,
    userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false, autoungrabify: true,
    style: [
      { selector: "node", style: { ...font, label: "data(label)", width: 12, height: 12, "font-size": 15, "text-valign": "center", "background-color": "#1d2329", "text-events": "yes" } },
      { selector: ".left", style: { "text-halign": "left", "text-margin-x": -8 } },
      { selector: ".right", style: { "text-halign": "right", "text-margin-x": 8 } },
      { selector: ".local", style: { "background-color": "#a3abb3", color: "#626c76", "font-style": "italic" } },
      { selector: ".centre", style: { width: 120, height: 120, color: "#fff", "font-size": 17, "font-weight": 600, "text-wrap": "wrap", "text-max-width": 100 } },
      { selector: "edge", style: { width: "data(width)", "curve-style": "straight", opacity: 0.8, "arrow-scale": 0.8, "target-distance-from-node": 3, "overlay-padding": 5 } },
      { selector: ".POS", style: { "line-color": COLOURS.POS, "target-arrow-color": COLOURS.POS, "target-arrow-shape": "triangle" } },
      { selector: ".NEG", style: { "line-color": COLOURS.NEG, "target-arrow-color": COLOURS.NEG, "target-arrow-shape": "tee", "line-style": "dashed", "line-dash-pattern": [10, 4] } },
      { selector: "edge[?tie.chosen]", style: { opacity: 1, "underlay-color": "#f4cf4a", "underlay-opacity": 0.7, "underlay-padding": 8 } },
    ],
  });
  network.on("tap", "node.shared", (event) => onNode(event.target.data("tie")));
  network.on("tap", "edge, node.local", (event) => onTie(event.target.data("tie")));
  network.on("mouseover mouseout", "edge, .shared, .local", (event) => { container.style.cursor = event.type === "mouseover" ? "pointer" : ""; });
  network.on("resize", () => network.fit(16));
  return network;
}

const counts = (row) => `${row.support} for, ${row.opposition} against`;

// Support rises from the line and opposition hangs from it. A period with no stance is a gap.
function timelineChart(rows) {
  const most = Math.max(1, ...rows.flatMap((row) => [row.support, row.opposition]));
  const column = (count, kind) => {
    const filled = el(`span.${kind}`);
    filled.style.height = `${(100 * count) / most}%`;
    return el("span", {}, filled);
  };
  return [
    el("div.columns", { role: "img", ariaLabel: "Stances towards it over time" }, rows.map((row) =>
      el("div", { title: `${row.start}: ${counts(row)}` }, column(row.support, "POS"), column(row.opposition, "NEG")))),
    el("div.ends.quiet", {}, el("span", {}, rows[0].start), el("span", {}, `tallest: ${most}`), el("span", {}, rows.at(-1).start)),
  ];
}

function outletChart(rows) {
  const most = Math.max(1, ...rows.flatMap((row) => [row.support, row.opposition]));
  return el("table.outlets", {}, rows.map((row) => el("tr", { title: counts(row) },
    el("th", {}, row.outlet ?? "No outlet"), el("td", {}, `−${row.opposition}`), el("td.against", {}, bar(row.opposition / most, "NEG")),
    el("td.for", {}, bar(row.support / most, "POS")), el("td", {}, `+${row.support}`))));
}
