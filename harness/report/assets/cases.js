// The cases behind a figure. A filter is "all", or a kind and a value, as in "pass:pronoun".
class Cases {
  constructor(corpus, run) {
    this.groups = new Map();
    corpus.documents.forEach((text, at) => {
      const [key, found] = checkedSides(corpus, at, run), pronouns = new Set(text.pronouns);
      for (const mention of [...key, ...found].sort((a, b) => a.start - b.start)) {
        for (const error of mention.errors ?? []) this.add(`type:${data.types[error.type][0]}`, mention, true, error);
        if (mention.verdict) ["all", `genre:${text.genre}`, `document:${text.id}`].forEach((filter) => this.add(filter, mention, true));
        if (mention.rule) this.add(`pass:${mention.rule}`, mention, mention.verdict);
        if (!mention.side && pronouns.has(mention.index) && (mention.rank || verdictOn(mention))) {
          const form = wordsOf(mention, text).toLowerCase().replace(/^i$/, "I");
          this.add(`pronoun:${form}`, mention.counterpart ?? mention, verdictOn(mention));
        }
      }
    });
  }

  add(filter, mention, isWrong, error) {
    if (!this.groups.has(filter)) this.groups.set(filter, { wrong: [], right: [] });
    this.groups.get(filter)[isWrong ? "wrong" : "right"].push({ mention, error });
  }

  of(filter, outcome = "wrong") {
    return this.groups.get(filter)?.[outcome] ?? [];
  }

  valuesOf(kind) {
    const filters = [...this.groups.keys()].filter((filter) => filter.startsWith(`${kind}:`));
    return filters.map((filter) => filter.slice(kind.length + 1));
  }
}

function titleOf(filter) {
  const [, kind, value] = filter.match(/^(\w+):([^]*)/) ?? [];
  const titles = { type: value, pass: `links by ${value}`, pronoun: `“${value}”`, genre: `errors in ${value}`, document: `errors in ${value}` };
  return Object.hasOwn(titles, kind) ? titles[kind] : "all errors";
}

function remarkOn({ mention, error }) {
  if (error) return error.other && `${data.types[error.type][2]} ${quoted(error.other)}`;
  const [key, found] = keyAndFound(mention), verdict = verdictOn(mention), right = key?.entity[key.rank - 1];
  const parts = [verdict?.name, found?.antecedent && `linked to ${quoted(found.antecedent)}`];
  return [...parts, verdict && right && `the key has ${quoted(right)}`].filter(Boolean).join(", ");
}

function caseItem(one, changes) {
  const { text, start, end } = one.mention;
  const space = (at) => (text.gaps[at] || start === end ? " " : "");
  const marked = element("mark", wordsOf(one.mention, text));
  const context = [textBetween(text, start - 9, start) + space(start), marked, space(end) + textBetween(text, end, end + 9)];
  const remark = element("small", [text.id, remarkOn(one)].filter(Boolean).join(" · "));
  return element("li", address.link(changes, element("a", excerpt(text, context), remark)));
}

function drawCases(now, state) {
  const { cases, filter, outcome, system } = now, own = cases.of(filter, outcome), list = element("ol");
  const tab = (name) => {
    const label = `${cases.of(filter, name).length.toLocaleString("en")} ${name}`;
    return name === outcome ? element("b", label) : address.link({ outcome: name, shown: null }, element("a", label));
  };
  const meaning = data.types.find(([name]) => filter === `type:${name}`)?.[1] ?? "";
  const hasRight = /^(pass|pronoun):/.test(filter);
  const draw = (one, at) => caseItem(one, { ...changesForCase(one, at), cases: filter });
  const more = paginate(list, own, draw, 50, +state.shown || 50, (shown) => address.go({ shown }, { replace: true }));
  byId("cases").replaceChildren(
    element("h1", element("bdi", titleOf(filter)), " ", element("small", element("bdi", system))),
    element("p", hasRight ? [tab("wrong"), " · ", tab("right")] : `${counted(own.length, "case")}. ${meaning}`),
    element("div.card", { hidden: !own.length }, list, more),
  );
}
