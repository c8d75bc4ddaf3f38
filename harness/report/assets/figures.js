// One system's figures on one corpus, each of which leads to its cases.
const percent = (fraction, digits = 1) => (100 * fraction).toFixed(digits);
const signed = (fraction, digits) => percent(fraction, digits).replace(/^-(?=[0.]*$)/, "").replace(/^(?!-)/, "+");

function toCases(filter, label) {
  const changes = { view: "cases", cases: filter, outcome: null, shown: null, case: null };
  return address.link(changes, element("a", element("bdi", label)));
}

// `shown` rows come first, and the URL remembers under `name` if there are more.
function table(name, heads, rows, shown = 8) {
  const body = element("tbody");
  const draw = ([first, ...rest]) => element("tr", element("th", { scope: "row" }, first), rest.map((cell) => element("td", cell)));
  const remember = (count) => address.go({ [name]: count }, { replace: true });
  const more = paginate(body, rows, draw, 100, +address.state[name] || shown, remember);
  const head = element("tr", heads.map((one) => (one.scope ? one : element("th", { scope: "col" }, one))));
  return [element("div.scroll", element("table", element("thead", head), body)), more];
}

function card(id, title, note, content, control) {
  const top = element("div.title", element("h2", title), control);
  return element("section.card", { id }, top, element("p.note", note), content);
}

function errorsCard({ corpus, run, cases, system }) {
  const { gains, failed } = corpus.runs[run], most = Math.max(...gains, 1e-9);
  const rows = data.types.map(([name, meaning], at) => [name, meaning, gains[at]]).sort((a, b) => b[2] - a[2]);
  const drawn = rows.map(([name, meaning, gain]) => {
    const bar = element("i");
    bar.style.width = `calc((100% - 3.5rem) * ${Math.max(0, gain) / most})`;
    const count = cases.of(`type:${name}`).length.toLocaleString("en");
    return [[toCases(`type:${name}`, name), element("small", meaning)], element("span.cost", bar, signed(gain, 2)), count];
  });
  const note = "Gain is the rise in CoNLL if that type alone were repaired. Gains do not add up.";
  const lost = failed.length ? ` It failed on ${counted(failed.length, "document")}, scored as empty.` : "";
  const title = ["Where ", element("bdi", system), " loses", data.corpora[1] ? ` on ${corpus.name}` : ""];
  return card("errors", title, note + lost, table("types", ["error", "gain", "count"], drawn));
}

function accuracyCard({ cases }, kind, title, note) {
  const rows = cases.valuesOf(kind).map((value) => {
    const filter = `${kind}:${value}`, wrong = cases.of(filter).length, all = wrong + cases.of(filter, "right").length;
    return [toCases(filter, value), all, wrong, `${percent(1 - wrong / all, 0)}%`];
  });
  rows.sort((a, b) => b[2] - a[2]);
  return rows.length > 0 && card(`by-${kind}`, title, note, table(`${kind}-rows`, [kind, "cases", "wrong", "right"], rows));
}

function genresCard({ corpus, run, against }) {
  const theirs = new Map(corpus.runs[against].genres), isPair = against !== run;
  const rows = corpus.runs[run].genres.toSorted((a, b) => a[1] - b[1]).map(([name, score]) => [
    toCases(`genre:${name}`, name), percent(score), ...(isPair ? [signed(score - theirs.get(name), 1)] : []),
  ]);
  const note = `The hardest first.${isPair ? ` Δ is against ${data.runs[against].name}.` : ""}`;
  return rows.length > 0 && card("by-genre", "Genres", note, table("genre-rows", ["genre", "CoNLL", ...(isPair ? ["Δ"] : [])], rows));
}

function documentsCard({ corpus, run, against }, state) {
  const [own, theirs] = [run, against].map((at) => corpus.runs[at].documents), texts = corpus.documents;
  const isPair = against !== run;
  const columns = [
    ["id", "document", (at) => texts[at].id, (id) => address.link({ view: "text", document: id, mention: null, ...NO_FILTER }, element("a", element("bdi", id)))],
    ["score", data.runs[run].name, (at) => own[at], percent],
    isPair && ["other", data.runs[against].name, (at) => theirs[at], percent],
    isPair && ["gap", "Δ", (at) => own[at] - theirs[at], (gap) => signed(gap, 1)],
    ["words", "words", (at) => texts[at].words.length, (count) => count.toLocaleString("en")],
  ].filter(Boolean);
  const sign = state.sort?.startsWith("-") ? -1 : 1;
  const sorted = columns.find(([name]) => name === state.sort?.replace("-", "")) ?? columns[isPair ? 3 : 1];
  const order = [...texts.keys()].sort((a, b) => sign * ((sorted[2](a) > sorted[2](b)) - (sorted[2](a) < sorted[2](b))));
  const heads = columns.map((column) => {
    const [name, title] = column, isSorted = column === sorted;
    const sort = button(title, () => address.go({ sort: isSorted && sign > 0 ? `-${name}` : name }, { replace: true }));
    const ariaSort = isSorted ? (sign > 0 ? "ascending" : "descending") : null;
    return element("th", { scope: "col", ariaSort }, Object.assign(sort, { id: `sort-${name}` }));
  });
  const choice = element("select", { id: "against" }, data.runs.map(({ name }, at) => new Option(name, at, false, at === against)));
  choice.onchange = () => address.go({ against: choice.value });
  const rows = order.map((at) => columns.map(([, , value, written]) => written(value(at))));
  const control = data.runs.length > 1 && element("label", "Against ", choice);
  return card("documents", "Documents", "CoNLL of each. A heading sorts, and a name opens the text.", table("rows", heads, rows, 15), control);
}

function drawFigures(now, state) {
  const focused = document.activeElement.id;
  byId("figures").replaceChildren(
    errorsCard(now),
    element(
      "div.cards",
      accuracyCard(now, "pronoun", "Pronouns", "Those that the key or the system links."),
      accuracyCard(now, "pass", "Passes", "Links by the rule that made them."),
      genresCard(now),
    ),
    documentsCard(now, state),
  );
  if (focused) byId(focused)?.focus({ preventScroll: true });
}
