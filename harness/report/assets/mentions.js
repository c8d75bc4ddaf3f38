// A side is the key or a system: its mentions in text order, which know their entities.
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

function spelt(text, start, end) {
  start = Math.max(0, start);
  const words = text.words.slice(start, end);
  return words.map((word, at) => (at ? text.gaps[start + at] : "") + word).join("").replace(/\s+/g, " ");
}

function wordsOf({ start, end }, text) {
  if (end - start <= 14) return spelt(text, start, end) || "∅";
  return `${spelt(text, start, start + 7)} … ${spelt(text, end - 5, end)}`;
}

const quoted = (mention, text = mention.text) => `“${wordsOf(mention, text)}”`;
const numberOf = (mention) => coloured(element("span.number", mention.number), mention.number);
