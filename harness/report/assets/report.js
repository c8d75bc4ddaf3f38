// The report's three views, drawn from the URL.
const passage = new Passage(byId("text"), decorateVerdict);
const selection = new MentionSelector(passage, (mention, options) => address.go({ mention: nameOf(mention), case: null }, options));
const address = new Address({
  draw,
  place: () => (now.view === "text" ? passage.place() : { scroll: scrollY }),
  restore: (place) => (now.view === "text" ? passage.restore(place) : scrollTo(0, place.scroll)),
});
// The state parsed from the URL, and the values from which each part of the page was last drawn.
let now = {};
const drawnFrom = {};

// Without a filter, the text's cases are the errors of its own document.
const NO_FILTER = { cases: null, outcome: null, shown: null, case: null };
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
  const view = ["cases", "text"].includes(state.view) ? state.view : "scores";
  const documentAt = corpus.documents.findIndex((text) => text.id === state.document);
  const isKnown = { corpus: data.corpora[indexIn(data.corpora, state.corpus, -1)], system: data.runs[indexIn(data.runs, state.system, -1)], document: documentAt >= 0 };
  return {
    ...{ view, corpusAt, corpus, reference, run, system: data.runs[run].name },
    against: indexIn(data.runs, state.against, data.runs.indexOf(rival)),
    documentAt: Math.max(0, documentAt),
    // A part of the URL that names nothing in this report.
    unknown: Object.keys(isKnown).find((part) => state[part] && !isKnown[part]),
    cases: (corpus.runs[run].cases ??= new Cases(corpus, run)),
    filter: state.cases ?? (view === "text" ? `document:${corpus.documents[Math.max(0, documentAt)]?.id}` : "all"),
    outcome: state.outcome === "right" ? "right" : "wrong",
  };
}

function draw(state, isLoaded) {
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
  if (view === "text") drawText(state, isEntered, isLoaded);
  else if (view === "cases") (isNew("cases", corpusAt, run, now.filter, now.outcome) || isEntered) && drawCases(now, state);
  else if (isNew("figures", corpusAt, run, now.against, state.sort) || isEntered) drawFigures(now, state);
}

function mentionIn(state) {
  const sides = !now.unknown && state.mention && checkedSides(now.corpus, now.documentAt, now.run);
  return sides ? sides["ks".indexOf(state.mention[0])]?.[state.mention.slice(1).match(/^\d+$/)] : undefined;
}

function drawText(state, isEntered, isLoaded) {
  const { corpus, corpusAt, documentAt, run, system } = now;
  const text = corpus.documents[documentAt], sides = checkedSides(corpus, documentAt, run);
  if (isNew("choices", corpusAt)) {
    byId("document").replaceChildren();
    for (const one of corpus.documents) byId("document").append(new Option(one.id, one.id));
  }
  byId("document").selectedIndex = documentAt;
  byId("singletons").checked = state.singletons ? state.singletons === "on" : corpus.singletons;
  const mention = mentionIn(state);
  const lacking = now.unknown ?? (state.mention && !mention && "mention");
  notify(lacking ? `This report has no ${lacking} “${state[lacking]}”.` : "");
  const isUsual = (one) => byId("singletons").checked || isLinked(one) || verdictOn(one) || one.errors;
  // A singleton that is asked for is drawn, although the others are not.
  const guest = mention && !isUsual(mention) ? mention : undefined;
  const isElsewhere = isNew("document", corpusAt, documentAt) || isEntered;
  // A change of system keeps the selected words where they are. A pasted URL leads to them.
  const isSameWords = !isElsewhere && !isLoaded && selection.mention && twinIn(sides, selection.mention) === mention;
  const height = isSameWords ? passage.heightOf(selection.mention) : undefined;
  const isRedrawn = isNew("text", corpusAt, documentAt, run, byId("singletons").checked, nameOf(guest));
  if (isRedrawn) {
    const place = !isElsewhere && passage.place(), own = corpus.runs[run];
    const score = own.failed.includes(documentAt) ? "failed" : `CoNLL ${percent(own.documents[documentAt])}`;
    byId("system-name").textContent = system;
    byId("text-title").replaceChildren(element("bdi", text.id), " ", element("small", [text.genre, score].filter(Boolean).join(" · ")));
    const isShown = (one) => isUsual(one) || (guest && [guest, guest.counterpart].includes(one));
    passage.show(text, sides.map((mentions) => mentions.filter(isShown)));
    if (place) passage.restore(place);
    if (mention && height !== undefined) passage.scrollToHeight(mention, height);
  }
  if (isElsewhere) scrollTo(0, 0);
  const error = drawStepper(mention, state)?.error;
  selection.show(mention, (one) => diagnose(one, sides[1], system, error), { stay: isRedrawn && isSameWords });
}

// The same mention in the sides of another system: that system's if it has one, or else the key's.
function twinIn([keys, mentions], mention) {
  const key = keys[keyAndFound(mention)[0]?.index];
  return mention.side ? (key?.counterpart ?? mentionAt(mentions, mention) ?? key) : key;
}

// From a mention that is no case, the steps lead to the cases on either side of it. Returns the current case.
function drawStepper(mention, state) {
  const cases = now.cases.of(now.filter, now.outcome), start = mention?.start ?? -1;
  const after = firstWhere(cases, ({ mention: one }) => (one.document - now.documentAt || one.start - start) >= 0);
  const isOwn = (at) => mention && cases[at] && [mention, mention.counterpart].includes(cases[at].mention);
  const at = [+state.case, after, after + 1, after + 2].find(isOwn);
  const count = at === undefined ? counted(cases.length, "case") : `${at + 1} of ${cases.length}`;
  const step = (to) => cases[to] && (() => address.go(changesForCase(cases[to], to)));
  const title = state.cases ? titleOf(now.filter) : "errors here";
  setSteps(`${count} · ${now.outcome === "right" ? "right " : ""}${title}`, step((at ?? after) - 1), step(at === undefined ? after : at + 1));
  return cases[at];
}

const agrees = element("span.mention", "agrees");
agrees.dataset.label = 1;
byId("legend").prepend(agrees, ...[...VERDICTS.slice(1), ENTITY_ERROR].map(({ name, sign, meaning }) => {
  const sample = element("span.mention", { title: meaning }, name);
  Object.assign(sample.dataset, { verdict: name, sign });
  return sample;
}));
byId("reference").onchange = ({ target }) => address.go({ reference: target.selectedIndex, against: null });
byId("corpus").onchange = ({ target }) => address.go({ corpus: target.selectedIndex, document: null, mention: null, ...NO_FILTER });
byId("document").onchange = ({ target }) => {
  const hasCases = now.cases.of(now.filter, now.outcome).some(({ mention }) => mention.text.id === target.value);
  address.go({ document: target.value, mention: null, case: null, ...(hasCases ? {} : NO_FILTER) });
};
byId("singletons").onchange = ({ target }) => address.go({ singletons: target.checked ? "on" : "off" });
byId("system").onchange = ({ target }) => {
  const mention = mentionIn(address.state);
  const twin = mention && twinIn(checkedSides(now.corpus, mention.document, target.selectedIndex), mention);
  const against = target.selectedIndex === now.against ? now.run : address.state.against;
  address.go({ system: target.selectedIndex, against, mention: nameOf(twin), case: null });
};
address.load();
