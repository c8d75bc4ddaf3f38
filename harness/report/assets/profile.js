// The reader's panel: who a mention or a quotation is, why, and what else is known of them.
const DOUBTFUL = 0.5, NAMES_SHOWN = 6, LISTENERS_SHOWN = 5;
const isDoubtful = (mark) => !mark.isMoved && (mark.probability ?? 1) < DOUBTFUL;

// No model is certain, so 100% is never claimed.
function surenessOf(mark) {
  if (mark.isMoved || (mark.probability ?? null) === null) return undefined;
  const label = mark.probability > 0.99 ? "over 99% sure" : `${Math.round(100 * mark.probability)}% sure`;
  return element(isDoubtful(mark) ? "span.sureness.fault" : "span.sureness", label);
}

// A rival is named for its entity, since its own words may be only "she".
function rivalsOf(mention) {
  const seen = new Set([mention.who]);
  return mention.rivals.flatMap((rival) => {
    const other = mentionAt(mention.who.story.mentions, rival);
    if (!other || seen.has(other.who)) return [];
    seen.add(other.who);
    return [[selection.buttonTo(other, other.who.name), `: ${rival.why}`]];
  });
}

function whyOf(mention) {
  const { text, antecedent, joinedBy, rank, who } = mention;
  if (mention.isMoved) return "You corrected it.";
  if (antecedent) return [text.sentences[text.why[mention.index]], " Linked to ", selection.buttonTo(antecedent), "."];
  if (!rank) return who.mentions.length > 1 ? "This is the first mention." : "This is the only mention.";
  if (joinedBy) return [selection.buttonTo(joinedBy.mention), " was linked to it."];
  return "No reason is recorded.";
}

function aboutMention(mention) {
  const { rule, evidence } = mention, outer = selection.outerOf(mention);
  const details = rule && evidence && element("details", element("summary", "Technical detail"), `${rule}: ${evidence}`);
  return [
    element("p.words", excerpt(mention.text, quoted(mention)), " ", surenessOf(mention)),
    terms([
      ["Why", [whyOf(mention), details].flat()],
      ["Rather than", listOf(rivalsOf(mention))],
      outer?.isQuotation
        ? ["Spoken by", selection.buttonTo(outer, outer.who?.name ?? "someone unknown")]
        : ["Part of", selection.buttonTo(outer)],
    ]),
  ];
}

function aboutQuotation(quotation) {
  const { who, addressee, evidence, start } = quotation;
  const mentions = addressee?.mentions ?? [], nearby = mentions[firstWhere(mentions, (one) => one.start >= start) - 1];
  return [
    element("p.words", who ? "says this" : "Nobody was found who says this.", who && surenessOf(quotation)),
    terms([["Why", evidence], ["Said to", addressee && selection.buttonTo(nearby ?? mentions[0], addressee.name)]]),
  ];
}

// A button that leads to the next of `marks` after the selected one, or back to the first.
function tour(marks, label) {
  const { start } = selection.mention;
  return selection.buttonTo(marks[firstWhere(marks, (mark) => mark.start > start)] ?? marks[0], label);
}

function aboutEntity(entity, current) {
  const bars = timeline(entity, current), { mentions, quotations } = entity;
  bars.onclick = (event) => selection.jump(mentionNearClick(event, bars, entity));
  const withCount = (marks, label) => [tour(marks, label), element("span.count", marks.length.toLocaleString("en"))];
  const listeners = [...entity.listeners].sort((a, b) => b[1].length - a[1].length).slice(0, LISTENERS_SHOWN);
  const names = entity.names.slice(0, NAMES_SHOWN).map((name) => withCount(name.mentions, name.text));
  const unlisted = entity.names.length > NAMES_SHOWN && element("small", `and ${entity.names.length - NAMES_SHOWN} more`);
  const counts = [tour(mentions, counted(mentions.length, "mention")), quotations.length > 0 && tour(quotations, counted(quotations.length, "quotation"))];
  return element("div.profile", terms([
    ["Appears", [bars, ...counts]],
    ["Talks to", listOf(listeners.map(([listener, said]) => withCount(said, listener.name)))],
    ["Called", entity.names.length > 1 && [listOf(names), unlisted]],
    ["Kind", !entity.isPerson && entity.type],
  ]));
}

function profileOf(mark) {
  const { who } = mark;
  const edit = who && Object.assign(button("Edit", () => editor.open(who)), { id: "edit", title: "Rename, merge or split" });
  return [
    element("h2", who ? nameWithDot(who) : "Unknown speaker"),
    edit,
    ...(mark.isQuotation ? aboutQuotation(mark) : aboutMention(mark)),
    who && aboutEntity(who, mark),
  ];
}
