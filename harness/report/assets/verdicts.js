// A system's mentions against the key's. The numbers are those of verdicts.py.
const VERDICTS = [
  undefined,
  { name: "wrong link", sign: "×", meaning: "The key does not put it with the chosen antecedent." },
  { name: "missed link", sign: "?", meaning: "The key gives it an antecedent, and the system none." },
  { name: "extra mention", sign: "+", meaning: "The key has no such mention." },
  { name: "wrong span", sign: "↔", meaning: "The key's mention has other words." },
  { name: "missing mention", sign: "−", meaning: "The system has no such mention." },
];
const MISSING = VERDICTS.at(-1);

function checkedSides(corpus, at, run) {
  const text = corpus.documents[at], own = text.runs[run];
  if (own.sides) return own.sides;
  const [key, found] = (own.sides = [text.key, own.mentions].map((rows, side) => readSide(text, rows, side)));
  found.forEach((mention, index) => {
    Object.assign(mention, { document: at, verdict: VERDICTS[own.verdicts[index]], counterpart: key[own.counterparts[index]] });
    if (mention.counterpart) mention.counterpart.counterpart = mention;
  });
  for (const mention of key) {
    mention.document = at;
    if (!mention.counterpart && (mention.entity.length > 1 || corpus.singletons)) mention.verdict = MISSING;
  }
  for (const [type, side, index, otherSide, other] of own.errors) {
    (own.sides[side][index].errors ??= []).push({ type, other: own.sides[otherSide]?.[other] });
  }
  return own.sides;
}

const keyAndFound = (mention) => (mention.side ? [mention.counterpart, mention] : [mention, mention.counterpart]);
const verdictOn = (mention) => mention.verdict ?? mention.counterpart?.verdict;
const isLinked = (mention) => mention.entity.length > 1 || mention.counterpart?.entity.length > 1;

function entityOf(mention) {
  const { text, entity, number, rank } = mention;
  const name = text.names[number] ?? wordsOf(entity[0], text);
  const which = entity.length > 1 ? ` mention ${rank + 1} of ${entity.length}` : " its only mention";
  return [numberOf(mention), element("bdi", name), element("small", which)];
}

function describeVerdict(mention, selection, system) {
  const [key, found] = keyAndFound(mention), verdict = verdictOn(mention);
  const said = verdict
    ? element("p", element("span.fault", `${verdict.sign} ${verdict.name}. `), verdict.meaning)
    : element("p", key && found ? (found.antecedent ? "The link is right." : "Both start an entity here.") : "A singleton, which is not scored.");
  const right = key?.entity[key.rank - 1];
  const errors = [key, found].flatMap((one) => one?.errors ?? []).map(({ type, other }) => {
    const [name, , relation] = data.types[type];
    return element("div", name, other && [`: ${relation} `, selection.buttonTo(other)]);
  });
  const differs = key && found && (key.start !== found.start || key.end !== found.end);
  return [[said], [
    ["Chosen antecedent", found && (found.antecedent ? selection.buttonTo(found.antecedent) : "None")],
    ["Right antecedent", key && (right ? selection.buttonTo(right) : "None")],
    ...(found?.antecedent ? selection.reasons(found) : []),
    ["Entity in the key", key && entityOf(key)],
    [`Entity of ${system}`, found && entityOf(found)],
    [mention.side ? "The key's span" : "Span found", differs && selection.buttonTo(mention.counterpart)],
    ["Counted as", errors.length > 0 && errors],
  ]];
}
