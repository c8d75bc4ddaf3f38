// The report's three views, drawn from the URL.
const passage = new Passage(byId("text"));
const selection = new MentionSelector(passage, (mention, options) => address.go({ mention: nameOf(mention), case: null }, options));
const address = new Address({
  draw,
  place: () => (now.view === "text" ? passage.place() : { scroll: scrollY }),
  restore: (place) => (now.view === "text" ? passage.restore(place) : scrollTo(0, place.scroll)),
});
// The state parsed from the URL, and the values from which each part of the page was last drawn.
let now = {};
const drawnFrom = {};

const nameOf = (mention) => mention && "ks"[mention.side] + mention.index;
const changesForCase = ({ mention }, at) => ({ view: "text", document: mention.text.id, mention: nameOf(mention), case: at });

function isNew(part, ...from) {
  const was = drawnFrom[part];
  return (drawnFrom[part] = JSON.stringify(from)) !== was;
}

function read(state) {
  const corpusAt = indexIn(data.corpora, state.corpus), corpus = data.corpora[corpusAt];
  const reference = indexIn(byId("reference").options, state.reference, data.reference);
  if (!data.runs.length) return { view: "scores", reference };
  const run = indexIn(data.runs, state.system), others = data.runs.filter((one) => one.system !== data.runs[run].system);
  const rival = others.find((one) => one.system === reference) ?? others[0] ?? data.runs[run];
  return {
    view: ["cases", "text"].includes(state.view) ? state.view : "scores",
    ...{ corpusAt, corpus, reference, run, system: data.runs[run].name },
    against: indexIn(data.runs, state.against, data.runs.indexOf(rival)),
    documentAt: Math.max(0, corpus.documents.findIndex((text) => text.id === state.document)),
    cases: (corpus.runs[run].cases ??= new Cases(corpus, run)),
    filter: state.cases ?? "all",
    outcome: state.outcome === "right" ? "right" : "wrong",
  };
}

function draw(state) {
  const before = now.view;
  now = read(state);
  const { view, corpusAt, run, reference } = now;
  for (const part of document.querySelectorAll("main > [data-in], #bar > [data-in]")) part.hidden = part.dataset.in !== view;
  byId("reference").selectedIndex = reference;
  if (isNew("reference", reference)) {
    for (const part of document.querySelectorAll("[data-reference]")) part.hidden = +part.dataset.reference !== reference;
  }
  // Stored runs have scores, but no text.
  if (!data.runs.length) return void (byId("bar").hidden = true);
  for (const tab of byId("bar").querySelectorAll("[data-view]")) {
    address.link({ view: tab.dataset.view }, tab).ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
  byId("corpus").selectedIndex = corpusAt;
  byId("system").selectedIndex = run;
  if (before !== view) scrollTo(0, 0);
  const isEntered = before !== view;
  if (view === "text") drawText(state, isEntered);
  else if (view === "cases") (isNew("cases", corpusAt, run, now.filter, now.outcome) || isEntered) && drawCases(now, state);
  else if (isNew("figures", corpusAt, run, now.against, state.sort) || isEntered) drawFigures(now, state);
}

function drawText(state, isEntered) {
  const { corpus, corpusAt, documentAt, run, system } = now;
  const text = corpus.documents[documentAt], sides = checkedSides(corpus, documentAt, run);
  if (isNew("choices", corpusAt)) {
    byId("document").replaceChildren();
    for (const one of corpus.documents) byId("document").append(new Option(one.id, one.id));
  }
  byId("document").selectedIndex = documentAt;
  byId("singletons").checked = state.singletons ? state.singletons === "on" : corpus.singletons;
  const isElsewhere = isNew("document", corpusAt, documentAt) || isEntered;
  const isRedrawn = isNew("text", corpusAt, documentAt, run, byId("singletons").checked);
  if (isRedrawn) {
    const place = !isElsewhere && passage.place(), own = corpus.runs[run];
    const isShown = (one) => byId("singletons").checked || isLinked(one) || verdictOn(one) || one.errors;
    const score = own.failed.includes(documentAt) ? "failed" : `CoNLL ${percent(own.documents[documentAt])}`;
    byId("system-name").textContent = system;
    byId("text-title").replaceChildren(element("bdi", text.id), " ", element("small", [text.genre, score].filter(Boolean).join(" · ")));
    passage.show(text, sides.map((mentions) => mentions.filter(isShown)));
    if (place) passage.restore(place);
  }
  if (isElsewhere) scrollTo(0, 0);
  const mention = sides["ks".indexOf(state.mention?.[0])]?.[+state.mention.slice(1)];
  selection.show(mention, (one) => describeVerdict(one, selection, system), { stay: isRedrawn && !isElsewhere });
  drawStepper(mention, state);
}

// From a mention that is no case, the steps lead to the cases on either side of it.
function drawStepper(mention, state) {
  const cases = now.cases.of(now.filter, now.outcome), start = mention?.start ?? -1;
  const after = firstWhere(cases, ({ mention: one }) => (one.document - now.documentAt || one.start - start) >= 0);
  const isOwn = (at) => mention && cases[at] && [mention, mention.counterpart].includes(cases[at].mention);
  const at = [+state.case, after, after + 1, after + 2].find(isOwn);
  const count = at === undefined ? counted(cases.length, "case") : `${at + 1} of ${cases.length}`;
  byId("step").textContent = `${count} · ${now.outcome === "right" ? "right " : ""}${titleOf(now.filter)}`;
  for (const [id, to] of [["previous", (at ?? after) - 1], ["next", at === undefined ? after : at + 1]]) {
    Object.assign(byId(id), { disabled: !cases[to], onclick: () => address.go(changesForCase(cases[to], to)) });
  }
}

const agrees = element("span.mention", "agrees");
agrees.dataset.label = 1;
byId("legend").prepend(agrees, ...VERDICTS.slice(1).map(({ name, sign, meaning }) => {
  const sample = element("span.mention", { title: meaning }, name);
  Object.assign(sample.dataset, { verdict: name, sign });
  return sample;
}));
byId("reference").onchange = ({ target }) => address.go({ reference: target.selectedIndex, against: null });
byId("corpus").onchange = ({ target }) => address.go({ corpus: target.selectedIndex, document: null, mention: null, case: null });
byId("document").onchange = ({ target }) => address.go({ document: target.value, mention: null, case: null });
byId("singletons").onchange = ({ target }) => address.go({ singletons: target.checked ? "on" : "off" });
byId("system").onchange = ({ target }) => {
  // The key's mention is the same for every system.
  const key = selection.mention && keyAndFound(selection.mention)[0];
  const against = target.selectedIndex === now.against ? now.run : address.state.against;
  address.go({ system: target.selectedIndex, against, mention: address.state.mention && nameOf(key), case: null });
};
address.load();
