// One document's entities, mentions and quotations, after the user's corrections.
// A correction is { rename: number, name }, { merge: number, into }, or { split: number, name: index }.
class Story {
  // These links lead to an entity as a whole, and say nothing about which of its names is meant.
  static SPEECH_RULES = ["speaker", "addressee", "narrator"];

  constructor(text, corrections) {
    this.text = text;
    this.entities = text.entities.map(([name, type, offset, merged], number) => (
      { number, name, type, offsets: [offset, ...merged], takenNames: [] }
    ));
    this.numbers = text.mentions.map((row) => row[2]);
    corrections.forEach((correction) => this.apply(correction));
    this.readMentions();
    this.readQuotations();
    this.cast = this.entities.filter((entity) => entity.mentions).map((entity) => this.describe(entity));
    this.cast.sort((a, b) => b.isNotable - a.isNotable || b.mentions.length - a.mentions.length);
  }

  apply({ rename, merge, split, name, into }) {
    const { entities, text } = this;
    if (rename !== undefined) {
      Object.assign(entities[rename], { name, isRenamed: true });
    } else if (merge !== undefined) {
      entities[merge].mergedInto = entities[into];
      entities[into].offsets.push(...entities[merge].offsets);
      entities[into].takenNames.push(...entities[merge].takenNames);
      entities[into].type ||= entities[merge].type;
      this.numbers = this.numbers.map((number) => (number === merge ? into : number));
    } else {
      const added = entities.length, reached = this.namesReached();
      entities.push({ number: added, name: text.names[name][0], type: entities[split].type, offsets: [], takenNames: [name] });
      this.numbers = this.numbers.map((number, at) => (number === split && reached[at] === name ? added : number));
    }
  }

  // For each mention, its own name, or else the first one to which its links lead back.
  namesReached() {
    const reached = [];
    this.text.mentions.forEach(([, , , antecedent, rule], at) => {
      reached.push(this.text.named[at] ?? (Story.SPEECH_RULES.includes(rule) ? null : reached[antecedent]));
    });
    return reached;
  }

  readMentions() {
    const { text } = this;
    this.mentions = readSide(text, text.mentions.map((row, at) => row.with(2, this.numbers[at])), 0);
    for (const mention of this.mentions) {
      mention.who = Object.assign(this.entities[mention.number], { mentions: mention.entity });
      mention.isMoved = mention.number !== text.mentions[mention.index][2];
    }
  }

  // A quotation is selected as a mention is. Its `entity` holds all that its speaker says.
  readQuotations() {
    const { text } = this, unattributed = [];
    const current = (entity) => (entity?.mergedInto ? current(entity.mergedInto) : entity);
    for (const entity of this.entities) Object.assign(entity, { quotations: [], listeners: new Map() });
    this.quotations = text.quotations.map(([start, end, speaker, listener, evidence, probability], index) => {
      const who = current(this.entities[speaker]), addressee = current(this.entities[listener]);
      const entity = who?.quotations ?? unattributed, rank = entity.length;
      entity.push({ isQuotation: true, text, side: 0, index, start, end, entity, rank, who, addressee, evidence, probability });
      if (who && addressee && who !== addressee) {
        if (!who.listeners.has(addressee)) who.listeners.set(addressee, []);
        who.listeners.get(addressee).push(entity[rank]);
      }
      return Object.assign(entity[rank], { number: who?.number });
    });
  }

  // Adds the entity's names with their mentions: proper names first, and then the most used.
  describe(entity) {
    const names = new Map();
    for (const mention of entity.mentions) {
      const index = this.text.named[mention.index];
      if (index === null) continue;
      const [text, isProper] = this.text.names[index];
      if (!names.has(index)) names.set(index, { index, text, isProper, mentions: [] });
      names.get(index).mentions.push(mention);
    }
    entity.names = [...names.values()].sort((a, b) => b.isProper - a.isProper || b.mentions.length - a.mentions.length);
    const isNamed = Boolean(entity.isRenamed || entity.names[0]?.isProper), speaks = entity.quotations.length > 0;
    // The White Rabbit is one of the people.
    const isPerson = entity.type === "person" || speaks;
    const shortName = isNamed && !entity.isRenamed ? entity.names[0].text : entity.name;
    return Object.assign(entity, { story: this, isPerson, shortName, isNotable: isNamed || speaks });
  }

  // Mentions and quotations in the order in which they open.
  marks(isShown) {
    const marks = [...this.quotations, ...this.mentions.filter((mention) => isShown(mention.who))];
    return marks.sort((a, b) => a.start - b.start || b.end - a.end);
  }
}

// Without case, accents and punctuation, so that "bronte" finds "Brontë".
const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}\s]/gu, "");

// The entities that have each word of the query in one name. Those whose own name has it come first.
function entitiesMatching(cast, query) {
  const words = folded(query).split(/\s+/), matches = (name) => words.every((word) => folded(name).includes(word));
  const [direct, indirect] = [[], []];
  for (const entity of cast) {
    const name = matches(entity.name) ? undefined : (entity.names.find(({ text }) => matches(text)) ?? null);
    if (name !== null) (name ? indirect : direct).push({ entity, name });
  }
  return [...direct, ...indirect];
}
