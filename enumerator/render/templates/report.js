"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE_ROWS = 50, SIDE = 1000, NODE_RADIUS = 17;
const byId = (id) => document.getElementById(id);

// Children that are strings become text nodes, so a game's labels are never read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));

// Tables

const plain = (text) =>
  text.toLowerCase().replaceAll("delta", "δ").replaceAll("epsilon", "ε").replaceAll("−", "-").replaceAll("*", "");

function searchableTable({ title, columns, filters }) {
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search the table" });
  const menus = filters.map(({ name, values }) =>
    html("select", { name }, new Option("any", ""), ...values.map((value, index) => new Option(value, index))));
  const [previous, next] = ["Previous", "Next"].map((text) => html("button", {}, text));
  const body = html("tbody"), status = html("output");
  const texts = columns.map(({ values }) => values.map(plain));
  const everything = [...columns[0].rows.keys()];
  let matches = [], start = 0;

  function show(from) {
    start = from;
    const page = matches.slice(start, start + PAGE_ROWS);
    body.replaceChildren(...page.map((i) => row("td", columns.map(({ values, rows }) => values[rows[i]]))));
    const total = matches.length.toLocaleString("en");
    status.value = page.length < matches.length ? `${start + 1}–${start + page.length} of ${total}` : `${total} shown`;
    previous.hidden = next.hidden = page.length === matches.length;
    previous.disabled = start === 0;
    next.disabled = start + PAGE_ROWS >= matches.length;
  }

  function select() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    matches = everything.filter((i) =>
      menus.every((menu, f) => menu.value === "" || filters[f].rows[i] === Number(menu.value)) &&
      words.every((word) => columns.some(({ rows }, c) => texts[c][rows[i]].includes(word))));
    show(0);
  }

  for (const control of [search, ...menus]) control.addEventListener("input", select);
  previous.addEventListener("click", () => show(start - PAGE_ROWS));
  next.addEventListener("click", () => show(start + PAGE_ROWS));
  select();
  const labelled = menus.map((menu) => html("label", {}, menu.name, menu));
  const head = html("thead", {}, row("th", columns.map(({ name }) => name)));
  return html("div", {}, title && html("h3", {}, title),
    html("div", { class: "controls" }, search, ...labelled, status, previous, next),
    html("div", { class: "scroll" }, html("table", {}, head, body)));
}

// The chosen cell

function arrow(node, target, mutual) {
  const [x, y] = node.at;
  if (node === target) return `M${x - 8},${y - 15} c-16,-26 32,-26 17,-2`;
  const [dx, dy] = [target.at[0] - x, target.at[1] - y], length = Math.hypot(dx, dy), aside = mutual ? 4 : 0;
  const along = (distance) => [x + (dx * distance - dy * aside) / length, y + (dy * distance + dx * aside) / length];
  return `M${along(NODE_RADIUS)} ${along(length - NODE_RADIUS - 1)}`;
}

function nodeMarks({ at: [x, y], digits, name, player, absorbing }) {
  const side = 2 * NODE_RADIUS - 2, style = absorbing ? "absorbing" : "";
  return svg("g", { transform: `translate(${x},${y})` },
    player === 1 ? svg("circle", { r: NODE_RADIUS, class: style })
      : svg("rect", { x: -side / 2, y: -side / 2, width: side, height: side, rx: 8, class: style }),
    svg("text", { y: name ? -4 : 0 }, digits),
    svg("text", { y: 7, class: "name", ...(name.length > 6 && { textLength: 27, lengthAdjust: "spacingAndGlyphs" }) }, name));
}

function graph({ size: [width, height], nodes }) {
  const head = svg("marker", { id: "arrow", viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" },
    svg("path", { d: "M0,0 6,3 0,6Z", fill: "#555" }));
  const edges = nodes.map((node, index) =>
    svg("path", { d: arrow(node, nodes[node.to], nodes[node.to].to === index), class: node.tied ? "edge tied" : "edge" }));
  const key = "Each strategy points to its best response. Those in an absorbing profile are filled."
    + (nodes.some((node) => node.player === 2) ? " Player 1's are round, and player 2's square." : "")
    + (nodes.some((node) => node.tied) ? " A dashed edge rests on a tie." : "");
  return [svg("svg", { class: "graph", width: width * 1.1, viewBox: `0 0 ${width} ${height}`, role: "img" },
    head, ...edges, ...nodes.map(nodeMarks)), html("p", { class: "note" }, key)];
}

function showCell(cell) {
  byId("cell").replaceChildren(
    html("h2", {}, `Region ${cell.number}`),
    html("h3", {}, "Conditions"), html("p", { id: "conditions" }, cell.conditions),
    html("p", { class: "note" }, cell.witness && `For example, ${cell.witness}`),
    html("h3", {}, "Basins, with simultaneous moves"),
    html("table", { id: "basins" }, ...cell.basins.map((cells) => row("td", cells))),
    html("h3", {}, "Best-response network"),
    ...(cell.graph ? graph(cell.graph) : []),
    html("details", cell.graph ? {} : { open: "" }, html("summary", {}, "Edges as text"), html("p", {}, cell.edges.join("\n"))));
}

// The phase diagram

function axisMarks([name, low, high], place) {
  const ticks = [0, 1, 2, 3, 4].map((i) => svg("text", place(i * SIDE / 4, 1), String(+(low + (high - low) * i / 4).toPrecision(4))));
  return [...ticks, svg("text", { ...place(SIDE / 2, 2.2), "font-weight": 700 }, name)];
}

function labelMarks([number, anchor, place]) {
  const moved = String(anchor) !== String(place);
  return [svg("path", { d: moved ? `M${anchor} ${place}` : "", class: "line" }),
    svg("text", { x: place[0], y: place[1], class: moved ? "moved" : "" }, String(number))];
}

function showFrame({ delta, at, axes, shapes, labels }, chosen) {
  if (delta) byId("delta").value = delta.toFixed(2);
  byId("fixed").textContent = at && `At ${at}.`;
  byId("diagram").replaceChildren(
    ...shapes.map(({ number, share, fill }) =>
      svg("path", { d: fill, fill: cells.get(number).colour, "data-region": number }, svg("title", {}, `Region ${number}: ${share}`))),
    ...shapes.map(({ number, outline }) => svg("path", { d: outline, class: number === chosen ? "line chosen" : "line" })),
    svg("rect", { width: SIDE, height: SIDE, class: "line" }),
    ...labels.flatMap(labelMarks),
    ...axisMarks(axes[0], (along, away) => ({ x: along, y: SIDE + 40 * away })),
    ...axisMarks(axes[1], (along, away) => ({ x: -52 * away, y: SIDE - along })));
}

const cells = new Map(data.cells.map((cell) => [cell.number, cell]));

function startExplorer() {
  const slider = byId("slider");
  const buttons = data.cells.map(({ number, colour }) => html("button", { "data-region": number, style: `background:${colour}` }));
  let chosen = data.cells.at(-1).number;

  function update() {
    const frame = data.frames[slider?.value ?? 0];
    if (frame) showFrame(frame, chosen);
    data.cells.forEach(({ number }, index) => {
      const share = frame?.shapes.find((shape) => shape.number === number)?.share ?? "0%";
      buttons[index].textContent = frame ? `${number}: ${share}` : number;
      buttons[index].setAttribute("aria-pressed", number === chosen);
    });
  }

  byId("choices").append(...buttons);
  byId("explorer").addEventListener("click", ({ target }) => {
    if (!target.dataset.region) return;
    chosen = Number(target.dataset.region);
    showCell(cells.get(chosen));
    update();
  });
  if (slider) slider.value = Math.round(0.653 * slider.max);
  slider?.addEventListener("input", update);
  showCell(cells.get(chosen));
  update();
}

if (cells.size) startExplorer();
byId("sections").append(...data.sections.map(({ title, tables, notes }) =>
  html("section", {}, html("h2", {}, title), ...tables.map(searchableTable), ...notes.map((note) => html("p", { class: "note" }, note)))));
