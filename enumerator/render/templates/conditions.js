// Recognising a condition however it is typed: as shown, as in JSON, or with its terms moved or scaled.
//
// The difference of its sides is evaluated exactly at a few points with huge coordinates, and divided by the size of the
// first value. Conditions that differ by a positive factor get one fingerprint.

const SAMPLES = 4;
const RELATION = /(<=|>=|<|>|=)/;
const FORMULA_TOKEN = /\*\*|\d+\.\d+|\.?\d+|[A-Za-z]\w*|\S/g;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹", HIGHEST_POWER = 999;
const ASCII = { "−": "-", "·": "*", "×": "*", "^": "**", "≥": ">=", "≤": "<=", "==": "=" };
const GREEK = { "δ": "delta", "ε": "epsilon", "τ": "tau" };

const size = (number) => (number < 0n ? -number : number);
function gcd(a, b) {
  while (b) [a, b] = [b, a % b];
  return a;
}
const plus = ([a, b], [c, d]) => [a * d + c * b, b * d];
const times = ([a, b], [c, d]) => [a * c, b * d];
const negated = ([a, b]) => [-a, b];
const inverted = ([a, b]) => (a < 0n ? [-b, -a] : [b, a]);

let seed = 1n;
const samples = Array.from({ length: SAMPLES }, () =>
  new Map(data.parameters.map((name) => [name, [(seed = (seed * 6364136223846793005n + 1442695040888963407n) % 2n ** 64n), 1n]])));

// `δT` and `TR` are products, unless a parameter has that name. Case counts only where it tells two apart.
function factors(word) {
  if (!word) return [];
  const alike = data.parameters.filter((name) => word.toLowerCase().startsWith(name.toLowerCase()));
  const exact = alike.filter((name) => word.startsWith(name));
  const [name] = (exact.length ? exact : alike).sort((a, b) => b.length - a.length);
  if (!name) throw new SyntaxError(word);
  return [name, ...factors(word.slice(name.length))];
}

function formulaTokens(side) {
  if (/[\w)·]\s+[\w(]/.test(side)) throw new SyntaxError(side); // two words, and no product
  const tokens = side.replaceAll("·", " ").match(FORMULA_TOKEN) ?? [];
  return tokens.flatMap((token) => (/^[A-Za-z]/.test(token) ? factors(token) : token));
}

function evaluate(given, point) {
  const tokens = [...given];
  const take = (token) => tokens[0] === token && tokens.shift();
  function atom() {
    if (take("(")) {
      const inside = sum();
      if (take(")")) return inside;
    }
    const token = tokens.shift() ?? "";
    if (point.has(token)) return point.get(token);
    if (!/^[\d.]*\d$/.test(token)) throw new SyntaxError(token);
    const [whole, decimals = ""] = token.split(".");
    return [BigInt(whole + decimals), 10n ** BigInt(decimals.length)];
  }
  function power() {
    if (take("-")) return negated(power());
    const base = atom(), exponent = take("**") ? Number(tokens.shift()) : 1;
    if (!Number.isInteger(exponent) || exponent > HIGHEST_POWER) throw new SyntaxError("power");
    return base.map((part) => part ** BigInt(exponent));
  }
  function product() {
    let value = power();
    while (tokens.length && !"+-)".includes(tokens[0])) {
      const divides = take("/");
      if (!divides) take("*");
      value = times(value, divides ? inverted(power()) : power());
    }
    if (!value[1]) throw new SyntaxError("division by zero");
    return value;
  }
  function sum() {
    let value = product();
    while (take("+") || tokens[0] === "-") value = plus(value, product());
    return value;
  }
  const value = sum();
  if (tokens.length) throw new SyntaxError(tokens[0]);
  return value;
}

function fingerprint(left, relation, right) {
  const [larger, smaller] = (relation[0] === "<" ? [right, left] : [left, right]).map(formulaTokens);
  const values = samples.map((point) => plus(evaluate(larger, point), negated(evaluate(smaller, point))));
  const [top, bottom] = values[0], scale = inverted([relation === "=" ? top : size(top), bottom]);
  const ratios = values.map((value) => times(value, top ? scale : [1n, 1n]));
  return relation.replace("<", ">") + ratios.map(([a, b]) => [a, b].map((part) => part / gcd(size(a), b))).join(" ");
}

// One fingerprint for each link of a chain such as `1/2 < δ < 1`, or null if the text is no condition.
function fingerprints(text) {
  const parts = text
    .replace(/[⁰¹²³⁴-⁹]+/g, (raised) => `**${[...raised].map((digit) => SUPERSCRIPTS.indexOf(digit)).join("")}`)
    .replace(/[−·×^≥≤]|==/g, (sign) => ASCII[sign])
    .replace(/([δετ])([₀-₉\d]*)/g, (_, letter, player) => `${GREEK[letter]}${player.normalize("NFKC")}·`)
    .split(RELATION);
  const links = [];
  try {
    for (let i = 1; i < parts.length; i += 2) links.push(fingerprint(parts[i - 1], parts[i], parts[i + 1]));
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
  return links.length ? links : null;
}
