// The text in a column for each side. Mentions are drawn and highlighted only near the viewport,
// so that a book responds as quickly as a short text.
class Passage {
  static SECTION_WORDS = 400;

  // `decorate(part, mention, { isFirst, isLast })` adds a page's own labels to a drawn mention.
  constructor(root, decorate) {
    Object.assign(this, { root, decorate });
    this.mentionOf = new WeakMap();
    this.sectionOf = new WeakMap();
    const notice = (entries) => entries.forEach((entry) => {
      const section = this.sectionOf.get(entry.target);
      if (section === this.sections[section.index]) this.setNear(section, entry.isIntersecting);
    });
    this.observer = new IntersectionObserver(notice, { root: document, rootMargin: "600px" });
  }

  // Each of `sides` holds the mentions to be drawn.
  show(text, sides) {
    Object.assign(this, { text, sides, sections: [], near: new Set(), parts: new Map(), chosen: [] });
    this.stops = [];
    this.rows = text.rows.map((end, at) => ({ start: text.rows[at - 1] ?? 0, end, sides: sides.map(() => []) }));
    sides.forEach((mentions, column) => {
      for (const mention of mentions) {
        let at = this.rowAt(mention.start);
        do this.rows[at].sides[column].push(mention);
        while (this.rows[++at]?.start < mention.end);
      }
    });
    this.observer.disconnect();
    this.root.replaceChildren();
    this.rows.forEach((row) => this.addRow(row));
    this.setStops(sides.map((mentions) => mentions[0]));
  }

  rowAt(word) {
    return Math.min(this.rows.length - 1, firstWhere(this.rows, (row) => row.end > word));
  }

  addRow(row) {
    let section = this.sections.at(-1);
    if (!section || row.start - section.rows[0].start >= Passage.SECTION_WORDS) {
      section = { index: this.sections.length, rows: [], mentions: null, box: element("div.section") };
      this.sections.push(section);
      this.sectionOf.set(section.box, section);
      this.root.append(section.box);
      this.observer.observe(section.box);
    }
    const opens = row.start && /\n\s*\n/.test(this.text.gaps[row.start]);
    const { words, gaps } = this.text, dir = directionOf(this.text);
    const plain = words.slice(row.start, row.end).map((word, at) => (at ? gaps[row.start + at] : "") + word).join("");
    row.box = element(opens ? "div.row.opens" : "div.row", row.sides.map(() => element("div", { dir }, plain)));
    const speaker = this.text.speakers[row.start];
    for (const cell of speaker ? row.box.children : []) cell.dataset.speaker = speaker;
    row.section = section;
    section.rows.push(row);
    section.box.append(row.box);
  }

  setNear(section, isNear) {
    this.near[isNear ? "add" : "delete"](section);
    section.box.classList.toggle("near", isNear);
    if (isNear) this.light(this.drawn(section));
  }

  drawn(section) {
    if (!section.mentions) {
      section.mentions = [...new Set(section.rows.flatMap((row) => row.sides.flat()))];
      for (const row of section.rows) row.sides.forEach((own, at) => this.drawCell(row.box.children[at], row, own));
    }
    return section;
  }

  // A mention that crosses another, or a row's end, is drawn in several parts.
  drawCell(cell, row, mentions) {
    const { words, gaps } = this.text, open = [];
    const inner = () => open.at(-1)?.part ?? cell;
    const enter = (mention) => {
      const part = this.newPart(mention, row);
      inner().append(part);
      open.push({ mention, part });
      open.forEach((one, at) => (one.around = Math.max(one.around ?? 0, open.length - 1 - at)));
    };
    const closeUpTo = (end) => {
      const first = open.findIndex(({ mention }) => mention.end <= end);
      for (const { mention, part, around } of first < 0 ? [] : open.splice(first)) {
        part.style.setProperty("--around", around);
        if (mention.end > end) enter(mention);
        this.decorate(part, mention, { isFirst: part === this.parts.get(mention).first, isLast: mention.end <= end });
      }
    };
    // Between rows, a gap is cut at its white space. A line keeps its indentation.
    cell.replaceChildren(gaps[row.start].replace(row.start ? /^\S*(\s*\n|\s*)/ : /^\s*\n/, ""));
    for (let at = row.start, next = 0; at <= row.end; at++) {
      if (at > row.start && at < row.end) inner().append(gaps[at]);
      while (mentions[next]?.start <= at) {
        enter(mentions[next++]);
        if (open.at(-1).mention.end <= at) inner().append("∅");
        closeUpTo(at);
      }
      if (at < row.end) {
        inner().append(words[at]);
        closeUpTo(at + 1);
      }
    }
    for (const { mention, part } of open) this.decorate(part, mention, { isFirst: part === this.parts.get(mention).first });
    cell.append(row.end < words.length ? gaps[row.end].match(/^\S*/)[0] : gaps[row.end].trimEnd());
    cell.normalize();
  }

  newPart(mention, row) {
    const part = coloured(element("span.mention", { tabIndex: -1 }), mention.number);
    if (!this.parts.has(mention)) this.parts.set(mention, []);
    const isFirst = mention.start >= row.start && !this.parts.get(mention).first;
    if (isFirst) this.parts.get(mention).first = part;
    this.parts.get(mention).push(part);
    this.mentionOf.set(part, mention);
    return part;
  }

  // Undefined for a mention that is not shown.
  firstPart(mention) {
    this.drawn(this.rows[this.rowAt(mention.start)].section);
    return this.parts.get(mention)?.first;
  }

  // Each column is one stop of the Tab key, so that a long text does not trap the keyboard.
  setStops(mentions) {
    for (const part of this.stops) part.tabIndex = -1;
    this.stops = mentions.map((mention) => mention && this.firstPart(mention)).filter(Boolean);
    for (const part of this.stops) part.tabIndex = 0;
  }

  choose(mentions) {
    this.chosen = mentions;
    this.near.forEach((section) => this.light(section));
    // Tab then leads on to the panel, and to no mention that would change the choice.
    if (mentions.length) this.setStops(mentions);
  }

  light(section) {
    for (const mention of section.mentions) {
      const isLit = this.chosen.some((one) => one.entity === mention.entity);
      for (const part of this.parts.get(mention) ?? []) {
        part.classList.toggle("lit", isLit);
        part.classList.toggle("selected", isLit && this.chosen.includes(mention));
      }
    }
  }

  // Draws the sections around the row, so that their heights are right before scrolling to it.
  approach(row) {
    const { index } = row.section;
    for (const section of this.sections.slice(Math.max(0, index - 1), index + 2)) {
      if (!this.near.has(section)) {
        this.setNear(section, true);
        // Observing it again reports whether the section is really near.
        this.observer.unobserve(section.box);
        this.observer.observe(section.box);
      }
    }
    return row;
  }

  // Scrolls only if the mention is not in the clear between the bar and `bottom`.
  reveal(mention, bottom) {
    this.approach(this.rows[this.rowAt(mention.start)]);
    const box = this.firstPart(mention)?.getBoundingClientRect(), top = barBottom();
    if (!box || (box.top >= top && box.bottom <= bottom)) return;
    const isJustBelow = box.top >= top && box.top < innerHeight && box.height < bottom - top - 50;
    scrollBy(0, isJustBelow ? box.bottom - bottom + 40 : box.top - top - (bottom - top) / 3);
  }

  // How far down the screen a mention is, or undefined if it is not on the screen.
  heightOf(mention) {
    const top = mention && this.firstPart(mention)?.getBoundingClientRect().top;
    return top >= barBottom() && top < innerHeight ? top : undefined;
  }

  scrollToHeight(mention, top) {
    this.approach(this.rows[this.rowAt(mention.start)]);
    scrollBy(0, this.firstPart(mention).getBoundingClientRect().top - top);
  }

  // The row at the top of the screen, and how far down the screen it starts.
  place() {
    const top = barBottom(), isBelow = (one) => one.box.getBoundingClientRect().bottom > top;
    const section = this.sections[firstWhere(this.sections, isBelow)] ?? this.sections.at(-1);
    const row = section.rows.find(isBelow) ?? section.rows.at(-1);
    return { word: row.start, top: row.box.getBoundingClientRect().top };
  }

  restore({ word, top }) {
    scrollBy(0, this.approach(this.rows[this.rowAt(word)]).box.getBoundingClientRect().top - top);
  }
}
