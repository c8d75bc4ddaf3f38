// A text with its entities, for its reader.
const passage = new Passage(byId("text"), (part, mention, { isLast }) => isLast && (part.dataset.label = mention.number));
const selection = new MentionSelector(passage, (mention, options) => address.go({ mention: mention?.index }, options));
const address = new Address({ draw, place: () => passage.place(), restore: (place) => passage.restore(place) });
const TIMELINE_STEPS = 200;
let shown = {};

// Where in the text an entity appears.
function timeline(entity, length) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const places = new Set(entity.map(({ start }) => Math.round((TIMELINE_STEPS * start) / length)));
  path.setAttribute("d", [...places].map((place) => `M${place} 0v1`).join(""));
  svg.setAttribute("viewBox", `0 0 ${TIMELINE_STEPS} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.ariaHidden = true;
  svg.append(path);
  return coloured(svg, entity[0].number);
}

function castItem(entity) {
  const [first] = entity, { text } = first, [name, , type] = text.entities[first.number];
  const facts = element("small", [type, counted(entity.length, "mention")].filter(Boolean).join(" · "));
  const bars = timeline(entity, text.words.length);
  const choose = (event) => {
    const box = bars.getBoundingClientRect(), word = ((event.clientX - box.left) / box.width) * text.words.length;
    const nearest = () => entity.reduce((a, b) => (Math.abs(a.start - word) <= Math.abs(b.start - word) ? a : b));
    const next = selection.mention?.entity === entity && entity[selection.mention.rank + 1];
    selection.go(bars.contains(event.target) ? nearest() : next || first);
  };
  const made = button([numberOf(first), element("bdi", name), facts, bars], choose);
  shown.buttons.set(entity, made);
  return element("li", made);
}

function drawDocument(text, singletons) {
  const place = shown.text === text && passage.place();
  const mentions = readSide(text, text.mentions, 0), list = element("ol");
  const visible = mentions.filter((one) => singletons || one.entity.length > 1);
  const entities = visible.filter((one) => !one.rank).map((one) => one.entity).sort((a, b) => b.length - a.length);
  shown = { text, singletons, mentions, buttons: new Map() };
  const title = `${entities.length.toLocaleString("en")} ${entities.length === 1 ? "entity" : "entities"}`;
  const source = element("p.note", text.failed ? `${text.system} failed on this text.` : `Found by ${text.system}.`);
  byId("cast").replaceChildren(element("h2", title), source, list, paginate(list, entities, castItem, 30));
  byId("text-title").textContent = text.id;
  passage.show(text, [visible]);
  if (place) passage.restore(place);
  else scrollTo(0, 0);
}

function describe(mention) {
  const [name, others, type, pronouns] = mention.text.entities[mention.number];
  const which = element("small", ` mention ${mention.rank + 1} of ${mention.entity.length}`);
  const listed = (items) => items.slice(0, 8).join("; ") + (items[8] ? "; …" : "");
  return [element("p", numberOf(mention), element("bdi", name), which), terms([
    ["Linked to", mention.antecedent && selection.buttonTo(mention.antecedent)],
    ["Reason", mention.evidence],
    ["Type", type],
    ["Other names", listed(others)],
    ["Pronouns", listed(pronouns)],
  ])];
}

function draw(state) {
  const at = indexIn(data, state.document), singletons = state.singletons === "on";
  byId("document").selectedIndex = at;
  byId("singletons").checked = singletons;
  shown.buttons?.get(selection.mention?.entity)?.removeAttribute("aria-current");
  if (shown.text !== data[at] || shown.singletons !== singletons) drawDocument(data[at], singletons);
  selection.show(shown.mentions[indexIn(shown.mentions, state.mention, -1)], describe);
  shown.buttons.get(selection.mention?.entity)?.setAttribute("aria-current", "true");
}

for (const text of data) byId("document").append(new Option(text.id));
byId("document").onchange = ({ target }) => address.go({ document: target.selectedIndex, mention: null });
byId("singletons").onchange = ({ target }) => address.go({ singletons: target.checked ? "on" : null, mention: null });
if (data.length) address.load();
