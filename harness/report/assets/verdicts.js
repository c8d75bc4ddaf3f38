// A system's mentions against the key's. The numbers are those of verdicts.py.
const VERDICTS = [
  undefined,
  { name: "wrong link", sign: "×", meaning: "The key does not put it with its antecedent." },
  { name: "missed link", sign: "?", meaning: "The key gives it an antecedent, and the system none." },
  { name: "extra mention", sign: "+", meaning: "The key has no such mention." },
  { name: "wrong span", sign: "↔", meaning: "The key's mention has other words." },
  { name: "missing mention", sign: "−", meaning: "The system has no such mention." },
];
const [, WRONG_LINK, MISSED_LINK, , , MISSING] = VERDICTS;
// Marks a mention that is right by itself, where an error of its whole entity is counted.
const ENTITY_ERROR = { name: "entity error", sign: "!", meaning: "The mention is right, but its entity is not." };

function checkedSides(corpus, at, run) {
  const text = corpus.documents[at], own = text.runs[run];
  if (own.sides) return own.sides;
  const [key, found] = (own.sides = [text.key, own.mentions].map((rows, side) => readSide(text, rows, side)));
  found.forEach((mention, index) => {
    Object.assign(mention, { document: at, verdict: VERDICTS[own.verdicts[index]], counterpart: key[own.counterparts[index]] });
    const [start, end, rule, why] = own.lost[index] ?? [];
    Object.assign(mention, { hasLinks: own.linked, lost: why === undefined ? undefined : { text, start, end, rule, why } });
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

function decorateVerdict(part, mention, { isFirst, isLast }) {
  const mark = mention.verdict ?? (mention.errors && !verdictOn(mention) && ENTITY_ERROR);
  if (mark) part.dataset.verdict = mark.name;
  if (mark && isFirst) part.dataset.sign = mark.sign;
  if (isLast) part.dataset.label = mention.number;
}
