// Reads one side, the key or a system, as mentions in text order. Each refers to its entity.
function readSide(text, rows, side) {
  const entities = new Map();
  const mentions = rows.map(([start, end, number, , rule, evidence, probability, rivals], index) => {
    if (!entities.has(number)) entities.set(number, []);
    const entity = entities.get(number), rank = entity.length;
    entity.push({ text, side, index, start, end, number, entity, rank, rule, evidence, probability, rivals });
    return entity[rank];
  });
  rows.forEach((row, index) => (mentions[index].antecedent = mentions[row[3]]));
  return mentions;
}

function textBetween(text, start, end) {
  start = Math.max(0, start);
  const words = text.words.slice(start, end);
  return words.map((word, at) => (at ? text.gaps[start + at] : "") + word).join("").replace(/\s+/g, " ");
}

function wordsOf({ start, end }, text) {
  if (end - start <= 14) return textBetween(text, start, end) || "∅";
  return `${textBetween(text, start, start + 7)} … ${textBetween(text, end - 5, end)}`;
}

const quoted = (mention, text = mention.text) => `“${wordsOf(mention, text)}”`;
const numberOf = (mention) => coloured(element("span.number", mention.number), mention.number);
