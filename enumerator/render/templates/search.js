// Reading a search as terms, all of which a row must meet. A term says how it was read, and tests a row by its index.

const COMPARISON = /[<>=≤≥]/;
const wordsOf = (text) => text.toLowerCase().split(/[\s,;:()]+/).filter(Boolean);
const squeezed = (text) => text.replace(/\s/g, "");

// A region's number is also found inside a range such as 6–12.
const spelledOut = (word) => {
  const [, low, high] = word.match(/^(\d+)–(\d+)$/) ?? [];
  return low ? [word, ...Array.from({ length: high - low + 1 }, (_, i) => String(Number(low) + i))] : word;
};
const columnWords = (column) => (column.words ??= column.values.map((text) => wordsOf(text).flatMap(spelledOut)));
const columnPrints = (column) => (column.prints ??= column.formulas.map((own) => own.flatMap((f) => fingerprints(f) ?? [])));

// Each distinct cell is tested once. `flags` gives a column's answers, one for each of them.
function term(reading, columns, flags) {
  const answers = columns.map(flags);
  return { reading, test: (i) => columns.some(({ rows }, c) => answers[c][rows[i]]) };
}

function wordTerm(word, reading, columns) {
  const pattern = /^[\d*]+$/.test(word) && new RegExp(`^${word.replaceAll("*", "\\d")}$`);
  const fits = (found) => (pattern ? pattern.test(found) : found === word.toLowerCase());
  return term(reading, columns, (column) => columnWords(column).map((words) => words.some(fits)));
}

// The longest run of words that reads as a condition, and the words around it.
function conditionTerms(clause, { columns, hidden }) {
  const words = clause.trim().split(/\s+/), searched = [...columns, ...hidden];
  for (let length = words.length; length; length--) {
    for (let start = 0; start + length <= words.length; start++) {
      const text = words.slice(start, start + length).join(" "), prints = fingerprints(text);
      const around = [...words.slice(0, start), ...words.slice(start + length)];
      if (!prints || around.some((word) => COMPARISON.test(word) || /^[-−+*/]|[-−+*/]$/.test(word))) continue;
      const has = (own) => prints.every((print) => own.includes(print));
      return [term(`the condition ${text}`, searched, (column) => columnPrints(column).map(has)), around];
    }
  }
  // Roots and approximations have no fingerprint.
  const shows = (column) => column.values.map((text, v) =>
    [...text.split("\n").map((line) => line.replace(/^(that is,|so|or) /, "")), ...column.formulas[v]]
      .some((line) => squeezed(line) === squeezed(clause)));
  return [term(`the text “${clause.trim()}”, which does not read as a condition on this game's parameters`, searched, shows), []];
}

// A cycle of play, from whichever round it is typed.
function playTerm(text, columns) {
  const rounds = text.toLowerCase().split("→");
  const rotations = rounds.map((_, i) => [...rounds.slice(i), ...rounds.slice(0, i)].join("→"));
  const isCycle = (line) => rotations.includes(squeezed(line.split(": ")[0]).toLowerCase());
  const plays = columns.filter(({ name }) => name.startsWith("Play"));
  return term(`the play ${text}`, plays, ({ values }) => values.map((cell) => cell.split("\n").some(isCycle)));
}

// The digits or the name that a word gives, if it is a strategy.
function asStrategy(word, { seats }) {
  const digits = [...word.toLowerCase()].map((letter) => data.letters.indexOf(letter));
  const spelled = data.places.includes(word.length) && !digits.includes(-1) ? digits.join("") : word;
  const isDigits = /^[\d*]+$/.test(spelled) && data.places.includes(spelled.length);
  return seats.length && (isDigits || data.names.includes(spelled.toLowerCase())) ? spelled : null;
}

// A strategy for each seat is a profile, in that order. Fewer may sit anywhere.
function strategyTerms(strategies, { seats }) {
  const ordered = strategies.length === seats.length;
  return strategies.map((word, i) =>
    wordTerm(word, `${ordered ? seats[i].name : "a strategy"} ${word}`, ordered ? [seats[i]] : seats));
}

function otherTerm(word, { columns, hidden }) {
  const [, prefix, rest] = word.match(/^(\p{L}+):(.+)$/u) ?? [];
  const named = prefix ? columns.filter(({ name }) => name.toLowerCase().startsWith(prefix.toLowerCase())) : [];
  const classes = [...columns, ...hidden].filter(({ name }) => name === "Class");
  if (prefix?.toLowerCase() === "play") return playTerm(rest, columns);
  if (named.length) return wordTerm(rest, `${rest} under ${named[0].name}`, named);
  if (word.includes("→")) return playTerm(word, columns);
  if (classes.length && data.classes.includes(word.toLowerCase())) return wordTerm(word, `the class ${word}`, classes);
  return wordTerm(word.replace(/:$/, "").replace("delta", "δ").replace("epsilon", "ε"), `the word “${word}”`, columns);
}

function readSearch(text, table) {
  const terms = [], words = [];
  const clauses = text.replace(/\s*(->|→)\s*/g, "→").split(/[,;"'“”[\]]|\band\b/);
  for (const clause of clauses) {
    const [condition, around] = COMPARISON.test(clause) ? conditionTerms(clause, table) : [null, clause.split(/[\s()]+/)];
    if (condition) terms.push(condition);
    words.push(...around.filter(Boolean));
  }
  const strategies = [];
  for (const word of words) {
    const found = word.split("→").map((part) => asStrategy(part, table));
    if (found.includes(null)) terms.push(otherTerm(word, table));
    else strategies.push(...found);
  }
  return [...strategyTerms(strategies, table), ...terms];
}
