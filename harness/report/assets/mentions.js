// Reads one side, the key or a system, as mentions in text order. Each refers to its entity.
function readSide(text, rows, side) {
  const entities = new Map(), rivalOf = ([start, end, rule, why]) => ({ text, start, end, rule, why });
  const mentions = rows.map(([start, end, number, , rule, evidence, probability, rivals = []], index) => {
    if (!entities.has(number)) entities.set(number, []);
    const entity = entities.get(number), rank = entity.length;
    entity.push({ text, side, index, start, end, number, entity, rank, rule, evidence, probability, rivals: rivals.map(rivalOf) });
    return entity[rank];
  });
  rows.forEach(([, , , antecedent, , , , , joiner, rule], index) => {
    mentions[index].antecedent = mentions[antecedent];
    if (joiner !== undefined) mentions[index].joinedBy = { mention: mentions[joiner], rule };
  });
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

const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;

// Most words decide, since a browser would go by the first, which may be a foreign name.
function directionOf(text) {
  if (!text.direction) {
    const words = text.words.slice(0, 2000).filter((word) => /\p{L}/u.test(word));
    text.direction = words.filter((word) => RIGHT_TO_LEFT.test(word)).length > words.length / 2 ? "rtl" : "ltr";
  }
  return text.direction;
}

// Words of the text, set apart from the page's own.
const excerpt = (text, ...content) => element("bdi", { dir: directionOf(text) }, ...content);
// A candidate that lost is given by its words. This finds its mention, if the output has one.
function mentionAt(mentions, { start, end }) {
  let at = firstWhere(mentions, (mention) => mention.start >= start);
  while (mentions[at]?.start === start && mentions[at].end !== end) at++;
  return mentions[at]?.start === start ? mentions[at] : undefined;
}

const quoted = (mention, text = mention.text) => `“${wordsOf(mention, text)}”`;
const numberOf = (mention) => coloured(element("span.number", mention.number), mention.number);
