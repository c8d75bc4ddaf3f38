// What a user wrote enters the page only as text nodes and attribute values.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// `name` is a tag with any classes, as in "p.note". An object among the rest sets properties.
function element(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  for (const part of rest.flat()) {
    if (part?.constructor === Object) Object.assign(made, part);
    else if (part || part === 0) made.append(part);
  }
  return made;
}

function button(label, onclick, name = "button") {
  return element(name, { onclick }, label);
}

function coloured(made, number) {
  // The golden ratio keeps neighbouring numbers far apart.
  made.style.setProperty("--hue", `calc(var(--first-hue) + var(--hues) * ${((number * 0.618) % 1).toFixed(3)})`);
  return made;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Fills `list` with `step` items at a time, and returns the button that shows more.
function paginate(list, items, draw, step, first = step, onMore = () => {}) {
  const more = element("button.more");
  const extend = (count) => {
    const from = list.children.length;
    items.slice(from, from + count).forEach((item, at) => list.append(draw(item, from + at)));
    const left = items.length - list.children.length;
    Object.assign(more, { hidden: !left, textContent: `Show more (${left.toLocaleString("en")} left)` });
  };
  more.onclick = () => {
    extend(step);
    onMore(list.children.length);
  };
  extend(first);
  return more;
}

// The first index for which `isPast` holds, where it holds for all later ones.
function firstWhere(items, isPast) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

const barBottom = () => byId("bar").getBoundingClientRect().bottom;
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--bar", `${byId("bar").offsetHeight}px`);
}).observe(byId("bar"));

// A list of terms, each with what it is. A term without anything is left out.
function terms(rows) {
  const given = rows.filter(([, what]) => what && what.length !== 0);
  return element("dl", given.flatMap(([term, what]) => [element("dt", term), element("dd", what)]));
}

const listOf = (items) => items.length > 0 && element("ul", items.map((item) => element("li", item)));

// The bar's buttons for previous and next. One that leads nowhere stays focusable, so that the keyboard keeps its place.
function setSteps(label, previous, next) {
  byId("step").textContent = label;
  for (const [id, onclick] of Object.entries({ previous, next })) {
    Object.assign(byId(id), { ariaDisabled: !onclick, onclick: onclick || null });
  }
}

function notify(message) {
  byId("notice").textContent = message;
}
