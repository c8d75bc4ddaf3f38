// The URL holds all of the page's state, and the page is drawn from it alone.
class Address {
  // `page` has `draw(state, isLoaded)`, `place()`, which gives the scroll position, and `restore(place)`.
  constructor(page) {
    this.page = page;
    history.scrollRestoration = "manual";
    addEventListener("popstate", () => this.load());
    let resting;
    addEventListener("scroll", () => {
      clearTimeout(resting);
      resting = setTimeout(() => this.record("replaceState"), 150);
    });
    addEventListener("click", (event) => {
      const changes = event.target.closest("a")?.changes;
      if (changes && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
        event.preventDefault();
        this.go(changes);
      }
    });
  }

  load() {
    const place = history.state;
    this.state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    this.page.draw(this.state, true);
    if (place) this.page.restore(place);
  }

  url(changes) {
    const pairs = Object.entries({ ...this.state, ...changes });
    return `#${new URLSearchParams(pairs.filter(([, value]) => (value ?? "") !== ""))}`;
  }

  link(changes, made = element("a")) {
    return Object.assign(made, { href: this.url(changes), changes });
  }

  // With `replace`, Back does not return to the state before.
  go(changes, { replace = false } = {}) {
    const before = this.url(), after = this.url(changes);
    const isStep = !replace && after !== before;
    if (isStep) this.record("replaceState");
    this.state = Object.fromEntries(new URLSearchParams(after.slice(1)));
    this.page.draw(this.state);
    this.record(isStep ? "pushState" : "replaceState");
  }

  record(method) {
    try {
      history[method](this.page.place(), "", this.url());
    } catch (error) {
      // A notebook's frame has no URL, and Safari limits the rate.
      if (error.name !== "SecurityError") throw error;
    }
  }
}

// Parses a URL parameter as an index into `items`.
const indexIn = (items, text, otherwise = 0) => (/^\d+$/.test(text) && items[+text] ? +text : otherwise);
