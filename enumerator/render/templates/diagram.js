// The phase diagram, its slider, and the choice of a region.

const SIDE = 1000, DIGIT_WIDTH = 19, FIRST_DELTA = 0.65;
const cells = new Map(data.cells.map((cell) => [cell.number, cell]));

const ticks = ([, low, high]) => [0, 1, 2, 3, 4].map((i) => {
  const digits = Math.max(4, Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low))) + 3);
  return { along: i * SIDE / 4, text: String(+(low + (high - low) * i / 4).toPrecision(digits)) };
});

// A number that does not fit in its region lies over another, so it takes the click itself.
function label([number, anchor, [x, y]]) {
  const moved = String(anchor) !== String([x, y]), width = DIGIT_WIDTH * String(number).length + 8;
  return svg("g", { class: moved ? "label moved" : "label", "data-region": number },
    svg("rect", { x: x - width / 2, y: y - 18, width, height: 36, rx: 8 }), svg("text", { x, y }, String(number)));
}

function showFrame({ delta, at, axes, shapes, labels }, chosen) {
  if (delta) byId("delta").value = delta.toFixed(2);
  byId("fixed").textContent = at && `At ${at}.`;
  [byId("x-name").textContent, byId("y-name").textContent] = axes.map(([name]) => name);
  const [across, upwards] = axes.map(ticks);
  const room = (some) => DIGIT_WIDTH * Math.max(...some.map(({ text }) => text.length));
  const left = Math.max(room(upwards), room(across) / 2) + 20, right = room(across) / 2 + 10;
  byId("diagram").setAttribute("viewBox", `${-left} -30 ${left + SIDE + right} ${SIDE + 100}`);
  byId("diagram").replaceChildren(
    ...shapes.map(({ number, share, fill }) =>
      svg("path", { d: fill, fill: cells.get(number).colour, "data-region": number }, svg("title", {}, `Region ${number}: ${share}`))),
    ...shapes.map(({ number, outline }) => svg("path", { d: outline, class: number === chosen ? "line chosen" : "line" })),
    svg("rect", { id: "square", width: SIDE, height: SIDE, class: "line" }),
    ...labels.map(([, anchor, place]) => svg("path", { d: `M${anchor} ${place}`, class: "line leader" })),
    ...labels.map(label),
    ...across.map(({ along, text }) => svg("text", { x: along, y: SIDE + 40 }, text)),
    ...upwards.map(({ along, text }) => svg("text", { x: -14, y: SIDE - along, class: "left" }, text)));
}

function reveal(element) {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
}

function startExplorer() {
  const slider = byId("slider");
  const buttons = data.cells.map(({ number, colour }) => html("button", { "data-region": number, style: `background:${colour}` }));
  let shown = null;

  painters.push(() => {
    const cell = cells.get(Number(view.get("region"))) ?? data.cells.at(-1);
    const distances = data.frames.map(({ delta }) => Math.abs(delta - (Number(view.get("delta")) || FIRST_DELTA)));
    const position = Math.max(0, distances.indexOf(Math.min(...distances))), frame = data.frames[position];
    if (slider) slider.value = position;
    if (frame) showFrame(frame, cell.number);
    data.cells.forEach(({ number }, index) => {
      const share = frame?.shapes.find((shape) => shape.number === number)?.share ?? "absent";
      buttons[index].textContent = frame ? `${number}: ${share}` : number;
      buttons[index].setAttribute("aria-pressed", number === cell.number);
    });
    for (const line of document.querySelectorAll("tr[data-region]")) {
      line.classList.toggle("chosen", Number(line.dataset.region) === cell.number);
    }
    if (shown !== cell) showCell((shown = cell));
  });

  byId("choices").append(...buttons);
  document.addEventListener("click", ({ target }) => {
    const choice = target.closest("[data-region]");
    // Dragging over a condition, to copy it, ends in a click too.
    if (!choice || (target.closest("td div") && !getSelection().isCollapsed)) return;
    const beside = byId("cell").offsetTop === byId("plane").offsetTop && byId("plane").contains(choice);
    change({ region: choice.dataset.region });
    if (!beside) reveal(byId("cell"));
  });
  // Browsers ration changes of the address, so a drag writes it only when it ends.
  slider?.addEventListener("input", () => preview({ delta: data.frames[slider.value].delta }));
  slider?.addEventListener("change", () => change({}, slider));
}
