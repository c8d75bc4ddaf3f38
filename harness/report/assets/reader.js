// A text with its entities, for its reader.
const passage = new Passage(byId("text"), decorate);
const selection = new MentionSelector(passage, (mark, options) => address.go({ mention: nameOf(mark) }, options));
const address = new Address({ draw, place: () => passage.place(), restore: (place) => passage.restore(place) });
const corrections = new Corrections(() => draw(address.state));
const editor = new Editor(corrections);
const castList = new CastList(goTo);
const LONGEST_LABEL = 24;
// What the text and the list were last drawn from.
let shown = {};

const storyOf = (text) => corrections.storyOf(text);
const nameOf = (mark) => mark && `${mark.isQuotation ? "q" : ""}${mark.index}`;
const clipped = (name) => ([...name].length > LONGEST_LABEL ? `${[...name].slice(0, LONGEST_LABEL - 1).join("")}…` : name);

function goTo(mention) {
  const wasOpen = castList.isOpen;
  castList.setOpen(false);
  address.go({ document: data.documents.indexOf(mention.text) || null, mention: nameOf(mention) });
  if (wasOpen) passage.firstPart(selection.mention)?.focus({ preventScroll: true });
}

// Of a speech that only a tag such as "she said" interrupts, the first part alone is labelled.
function continuesSpeech({ text, start, index, entity, rank }) {
  const before = entity[rank - 1];
  return before?.index === index - 1 && !text.gaps.slice(before.end, start + 1).join("").includes("\n");
}

function decorate(part, mark, { isFirst, isLast }) {
  const { who, text, index } = mark;
  part.classList.toggle("doubtful", isDoubtful(mark));
  if (mark.isQuotation) {
    part.classList.add("quotation");
    part.classList.toggle("unknown", !who);
    if (isFirst && !continuesSpeech(mark)) part.dataset.by = who ? clipped(who.shortName) + (isDoubtful(mark) ? "?" : "") : "?";
    return;
  }
  part.title = who.name;
  if (isLast && text.named[index] === null && (who.names.length || who.isRenamed)) part.dataset.name = clipped(who.shortName);
}

// A text that is mostly about people opens on them.
function usualKind({ mentions }) {
  const linked = mentions.filter(({ entity }) => entity.length > 1);
  return linked.filter(({ who }) => who.isPerson).length > linked.length / 2 ? "people" : "all";
}

function markIn(story, name = "") {
  const [, quotation, index] = name.match(/^(q?)(\d+)$/) ?? [];
  return (quotation ? story.quotations : story.mentions)[index];
}

function drawText(story, isShown) {
  const { text } = story, place = shown.story?.text === text && passage.place();
  const finder = element("bdi", text.system);
  const source = text.failed ? [finder, " failed on this text."] : ["The entities are from ", finder, ". They can be wrong, and you can correct them."];
  byId("source").replaceChildren(...source);
  byId("text-title").textContent = byId("text-title").title = text.id;
  passage.show(text, [story.marks(isShown)]);
  if (place) passage.restore(place);
  else scrollTo(0, 0);
}

function drawStepper(mark) {
  const step = (by) => mark?.entity[mark.rank + by] && (() => selection.go(mark.entity[mark.rank + by], { replace: true }));
  byId("stepped").textContent = mark?.who ? `${mark.isQuotation ? "Quotations" : "Mentions"} of ${mark.who.name}` : "";
  if (mark) return setSteps([mark.rank + 1, mark.entity.length].map((n) => n.toLocaleString("en")).join(" of "), step(-1), step(1));
  const [marks] = passage.sides, firstOnScreen = () => marks[firstWhere(marks, ({ start }) => start >= passage.place().word)] ?? marks.at(-1);
  setSteps("–", undefined, marks.length > 0 && (() => selection.go(firstOnScreen())));
}

function draw(state) {
  const at = indexIn(data.documents, state.document ?? "0", -1), story = storyOf(data.documents[Math.max(0, at)]);
  const mark = at < 0 ? undefined : markIn(story, state.mention), lacking = at < 0 ? "document" : state.mention && !mark && "mention";
  notify(lacking ? `This page has no ${lacking} “${state[lacking]}”.` : "");
  const kind = Object.hasOwn(KINDS, state.show) ? state.show : (story.text.kind ??= usualKind(story));
  const singletons = (byId("singletons").checked = state.singletons === "on");
  const isListed = (entity) => KINDS[kind].has(entity) && (singletons || entity.isNotable || entity.mentions.length > 1);
  // The selected entity is marked in the text even if the filter leaves it out.
  const guest = mark?.who && !isListed(mark.who) ? mark.who : undefined;
  const isListNew = shown.story !== story || shown.kind !== kind || shown.singletons !== singletons;
  byId("document").selectedIndex = Math.max(0, at);
  byId("text").classList.toggle("labelled", (byId("labels").checked = state.labels === "on"));
  if (isListNew) castList.show(story, kind, isListed);
  if (isListNew || shown.guest !== guest) drawText(story, (entity) => entity === guest || isListed(entity));
  const stay = isListNew && shown.story === story && mark === selection.mention;
  shown = { story, kind, singletons, guest };
  selection.show(mark, profileOf, { stay });
  castList.mark(mark?.who);
  drawStepper(mark);
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && castList.isOpen) {
    castList.setOpen(false);
    byId("open-cast").focus();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input:not([type=checkbox]), select, dialog")) return;
  const step = { n: "next", p: "previous" }[event.key.toLowerCase()];
  if (step) {
    const wasInText = event.target.closest("#text, #panel");
    byId(step).click();
    if (wasInText && selection.mention) passage.firstPart(selection.mention)?.focus({ preventScroll: true });
  } else if (event.key === "/") {
    event.preventDefault();
    if (byId("open-cast").offsetParent) castList.setOpen(true);
    byId("search").select();
  }
});
for (const text of data.documents) byId("document").append(new Option(text.id));
for (const choice of byId("kinds").children) {
  choice.onclick = () => {
    byId("search").value = "";
    address.go({ show: choice.value }, { replace: true });
    castList.draw();
  };
}
byId("document").onchange = ({ target }) => address.go({ document: target.selectedIndex, mention: null });
byId("singletons").onchange = ({ target }) => address.go({ singletons: target.checked ? "on" : null }, { replace: true });
byId("labels").onchange = ({ target }) => {
  const place = passage.place();
  address.go({ labels: target.checked ? "on" : null }, { replace: true });
  passage.restore(place);
};
if (data.documents.length) address.load();
