// Tables with a search, filters and pages.

const PAGE_ROWS = 50, PRINTED_ROWS = 5000;
let printing = false;

function tableRow({ columns }, i) {
  const texts = columns.map(({ values, rows }) => values[rows[i]]);
  const cells = texts.map((text, c) => html("td", { "data-heading": columns[c].name }, html("div", {}, text)));
  if (columns[0].name !== "Region") return html("tr", {}, ...cells);
  cells[0].replaceChildren(html("button", { "aria-label": `Show region ${texts[0]}` }, texts[0]));
  return html("tr", { "data-region": texts[0] }, ...cells);
}

// An empty result must not read as a theorem when it comes from a term that was misread.
function explanation(terms, everything) {
  if (!terms.length) return "";
  const absent = terms.filter(({ test }) => !everything.some(test));
  const list = (some) => some.map(({ reading }) => reading).join("; ");
  if (!absent.length) return `Rows with ${list(terms)}.`;
  return `No row shows ${list(absent)}. This proves nothing: the search finds what is written, and not what it implies.`;
}

// The data holds a cell as the numbers of its lines.
function unpack(column) {
  const { lines, formulas, values } = column;
  column.formulas = values.map((own) => own.flatMap((line) => formulas[line]));
  column.values = values.map((own) => own.map((line) => lines[line]).join("\n"));
}

function searchableTable(table) {
  [table.columns, table.filters, table.seats, table.hidden].flat().forEach(unpack);
  const { id, title, columns, filters } = table;
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search the table", autocomplete: "off" });
  const menus = filters.map(({ name, values }) =>
    html("select", { name, autocomplete: "off" }, new Option("any", ""), ...values.map((value) => new Option(value, value))));
  const [first, previous, next, last] = ["First", "Previous", "Next", "Last"].map((text) => html("button", {}, text));
  const jump = html("input", { type: "number", min: 1, "aria-label": "Page", autocomplete: "off" });
  const body = html("tbody"), status = html("output"), reading = html("p", { class: "note reading" });
  const pageCount = html("span"), printed = html("p", { class: "note printed" });
  const pager = html("div", { class: "controls pager" }, first, previous, jump, next, last, pageCount);
  const head = html("thead", {}, row("th", columns.map(({ name }) => name)));
  const frame = html("div", { class: "scroll" }, html("table", { class: "results" }, head, body));
  const everything = [...columns[0].rows.keys()];
  let matches = [], page = 1, pages = 1, selection = null, shown = null;

  function select() {
    const terms = readSearch(search.value, table);
    const chosen = filters.flatMap(({ rows }, f) => (menus[f].selectedIndex ? (i) => rows[i] === menus[f].selectedIndex - 1 : []));
    const tests = [...chosen, ...terms.map(({ test }) => test)];
    matches = everything.filter((i) => tests.every((test) => test(i)));
    reading.textContent = explanation(terms, everything);
    printed.textContent = menus.filter((menu) => menu.selectedIndex).map((menu) => `${menu.name}: ${menu.value}.`).join(" ");
    pages = Math.ceil(matches.length / PAGE_ROWS) || 1;
    frame.style.minHeight = "";
  }

  function show() {
    const start = printing ? 0 : (page - 1) * PAGE_ROWS;
    const rows = matches.slice(start, start + (printing ? PRINTED_ROWS : PAGE_ROWS));
    body.replaceChildren(...rows.map((i) => tableRow(table, i)));
    const total = grouped(matches.length), cut = rows.length < matches.length;
    status.value = cut ? `${grouped(start + 1)}–${grouped(start + rows.length)} of ${total}` : `${total} shown`;
    if (cut && printing) status.value += ". Narrow the search to print the rest.";
    pager.hidden = everything.length <= PAGE_ROWS;
    first.disabled = previous.disabled = page === 1;
    next.disabled = last.disabled = page === pages;
    jump.max = pages;
    pageCount.textContent = `${grouped(pages)} ${pages === 1 ? "page" : "pages"}`;
  }

  painters.push(() => {
    const typed = view.get(id) ?? "";
    if (search.value !== typed) search.value = typed;
    for (const menu of menus) {
      menu.value = view.get(`${id}.${menu.name}`) ?? "";
      if (menu.selectedIndex < 0) menu.value = "";
    }
    const wanted = JSON.stringify([search.value, ...menus.map((menu) => menu.value)]);
    if (wanted !== selection) select();
    selection = wanted;
    jump.value = page = Math.max(1, Math.min(pages, parseInt(view.get(`${id}.page`)) || 1));
    if (shown !== String([wanted, page, printing])) show();
    shown = String([wanted, page, printing]);
  });

  function turnTo(number) {
    // A shorter page would let the window scroll, and take the button from under the pointer.
    frame.style.minHeight = `${frame.offsetHeight}px`;
    change({ [`${id}.page`]: number > 1 ? number : "" });
  }
  search.addEventListener("input", () => change({ [id]: search.value, [`${id}.page`]: "" }, search));
  for (const menu of menus) menu.addEventListener("input", () => change({ [`${id}.${menu.name}`]: menu.value, [`${id}.page`]: "" }));
  first.addEventListener("click", () => turnTo(1));
  previous.addEventListener("click", () => turnTo(page - 1));
  next.addEventListener("click", () => turnTo(page + 1));
  last.addEventListener("click", () => turnTo(pages));
  jump.addEventListener("change", () => turnTo(Math.min(pages, parseInt(jump.value))));

  const labelled = menus.map((menu) => html("label", {}, menu.name, menu));
  return html("div", { id }, title && html("h3", {}, title),
    html("div", { class: "controls" }, search, ...labelled), printed, reading, pager, status, frame,
    ...table.key.map((line) => html("p", { class: "note" }, line)));
}

function section({ title, tables, notes }) {
  return html("section", {}, html("h2", {}, title), ...tables.map(searchableTable), ...notes.map((note) => html("p", { class: "note" }, note)));
}
