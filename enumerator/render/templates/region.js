// The chosen region: its conditions, basins and network.

const NODE_RADIUS = 17;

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
