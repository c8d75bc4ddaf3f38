// The list of entities, with its search and its filter.
const KINDS = {
  people: { has: (entity) => entity.isPerson, nouns: ["person", "people"] },
  places: { has: (entity) => entity.type === "place", nouns: ["place", "places"] },
  all: { has: () => true, nouns: ["entity", "entities"] },
};
const TIMELINE_STEPS = 100, ENTRIES_AT_ONCE = 40;

// Where in the text an entity appears. A stroke's height follows the number of mentions there.
function timeline({ mentions, number, story }, current) {
  const svgElement = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const stepOf = ({ start }) => Math.floor((TIMELINE_STEPS * start) / story.text.words.length);
  const counts = new Map();
  for (const mention of mentions) counts.set(stepOf(mention), (counts.get(stepOf(mention)) ?? 0) + 1);
  const most = Math.max(...counts.values());
  const strokes = [...counts].map(([step, count]) => `M${step + 0.5} 1v-${0.25 + (0.75 * count) / most}`);
  const svg = svgElement("svg", { class: "timeline", viewBox: `0 0 ${TIMELINE_STEPS} 1`, preserveAspectRatio: "none", "aria-hidden": true });
  svg.append(svgElement("path", { d: strokes.join("") }));
  if (current) svg.append(svgElement("path", { class: "here", d: `M${stepOf(current) + 0.5} 1.15v-1.3` }));
  return coloured(svg, number);
}

function mentionNearClick(event, svg, { mentions, story }) {
  const box = svg.getBoundingClientRect(), word = ((event.clientX - box.left) / box.width) * story.text.words.length;
  return mentions.reduce((a, b) => (Math.abs(a.start - word) <= Math.abs(b.start - word) ? a : b));
}

const nameWithDot = (entity) => [coloured(element("i.dot"), entity.number), excerpt(entity.story.text, entity.name)];

function factsOf({ type, isPerson, mentions, quotations }) {
  const facts = [type !== "person" && !isPerson && type, counted(mentions.length, "mention")];
  return [...facts, quotations.length > 0 && counted(quotations.length, "quotation")].filter(Boolean).join(" · ");
}

class CastList {
  // `choose(mention)` goes to a mention, which may be in another document.
  constructor(choose) {
    this.choose = choose;
    this.buttons = new Map();
    byId("search").oninput = () => this.draw();
    byId("search").onkeydown = ({ key }) => key === "Enter" && byId("list").querySelector("button")?.click();
    byId("open-cast").onclick = () => this.setOpen(!this.isOpen);
  }

  // On a narrow screen the list lies over the text.
  setOpen(isOpen) {
    this.isOpen = isOpen;
    byId("open-cast").ariaExpanded = isOpen;
    byId("cast").classList.toggle("open", isOpen);
  }

  show(story, kind, isListed) {
    Object.assign(this, { story, kind, isListed });
    for (const choice of byId("kinds").children) choice.ariaPressed = choice.value === kind;
    this.draw();
  }

  // A search covers every kind and every document, so that no name seems to be missing.
  draw() {
    const { story } = this, query = byId("search").value.trim(), list = element("ol");
    const others = () => data.documents.filter((text) => text !== story.text).map(storyOf);
    const entries = query
      ? [story, ...others()].flatMap(({ cast }) => entitiesMatching(cast, query))
      : story.cast.filter(this.isListed).map((entity) => ({ entity }));
    const nouns = query ? ["match", "matches"] : KINDS[this.kind].nouns;
    const where = query && data.documents.length > 1 ? " in all documents" : "";
    byId("found").textContent = `${entries.length.toLocaleString("en")} ${nouns[+(entries.length !== 1)]}${where}`;
    this.buttons.clear();
    byId("list").replaceChildren(list, paginate(list, entries, (entry) => this.item(entry), ENTRIES_AT_ONCE));
    byId("entries").scrollTop = 0;
  }

  item({ entity, name }) {
    const { story } = entity, bars = timeline(entity), mentions = name?.mentions ?? entity.mentions;
    const notes = [name && `as “${name.text}”`, factsOf(entity), story !== this.story && `in ${story.text.id}`];
    const made = button([element("b", nameWithDot(entity)), element("small", notes.filter(Boolean).join(" · ")), bars], () => {
      this.choose(mentions[mentions.indexOf(selection.mention) + 1] ?? mentions[0]);
    });
    made.ariaCurrent = entity === this.current || null;
    this.buttons.set(entity, made);
    return element("li", made);
  }

  mark(entity) {
    this.buttons.get(this.current)?.removeAttribute("aria-current");
    this.current = entity;
    this.buttons.get(entity)?.setAttribute("aria-current", "true");
  }
}
