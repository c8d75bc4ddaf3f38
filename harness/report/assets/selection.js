// Choosing a mention with the pointer or the keyboard, and the panel that describes it.
class MentionSelector {
  // `go(mention, options)` puts a choice in the URL, after which `show` is called.
  constructor(passage, go) {
    Object.assign(this, { passage, go });
    const { root, mentionOf } = passage;
    root.addEventListener("click", (event) => this.click(event.target.closest(".mention")));
    root.addEventListener("focusin", ({ target }) => {
      const mention = mentionOf.get(target);
      if (mention !== this.mention && target.matches(":focus-visible")) go(mention, { replace: true });
    });
    root.addEventListener("keydown", (event) => this.press(event, mentionOf.get(event.target)));
    addEventListener("keydown", ({ key, target }) => key === "Escape" && this.mention && !target.closest("dialog, [type=search]") && this.close());
    byId("close").onclick = () => this.close();
  }

  close() {
    const { mention } = this;
    if (byId("panel").contains(document.activeElement)) this.passage.firstPart(mention)?.focus({ preventScroll: true });
    this.go(undefined, { replace: true });
  }

  outerOf(mention) {
    return this.passage.mentionOf.get(this.passage.firstPart(mention)?.parentElement);
  }

  click(part) {
    if (!part || !getSelection().isCollapsed) return;
    const nested = [];
    for (let one = part; this.passage.mentionOf.has(one); one = one.parentElement) {
      nested.push(this.passage.mentionOf.get(one));
    }
    const step = part === this.clicked ? nested.indexOf(this.mention) + 1 : 0;
    this.clicked = part;
    this.go(nested[step % nested.length]);
  }

  press(event, mention) {
    if (!mention || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const shown = this.passage.sides[mention.side];
    const at = shown.indexOf(mention);
    const targets = {
      ArrowLeft: shown[at - 1],
      ArrowRight: shown[at + 1],
      ArrowUp: mention.entity[mention.rank - 1],
      ArrowDown: mention.entity[mention.rank + 1],
      Enter: mention,
    };
    if (!Object.hasOwn(targets, event.key)) return;
    event.preventDefault();
    if (targets[event.key]) this.jump(targets[event.key], { replace: true });
  }

  jump(mention, options) {
    this.go(mention, options);
    this.passage.firstPart(mention)?.focus({ preventScroll: true });
  }

  buttonTo(mention, label) {
    return mention ? button(excerpt(mention.text, label ?? quoted(mention)), () => this.jump(mention)) : undefined;
  }

  // `describe` gives the panel's content. With `stay`, the text is not scrolled.
  show(mention, describe, { stay = false } = {}) {
    this.mention = mention;
    this.passage.choose([mention, mention?.counterpart].filter(Boolean));
    byId("panel").hidden = !mention;
    if (!mention) return;
    byId("detail").replaceChildren(...describe(mention).filter(Boolean));
    byId("panel").scrollTop = 0;
    const isBottomPanel = getComputedStyle(byId("side")).position === "fixed";
    if (!stay) this.passage.reveal(mention, isBottomPanel ? byId("panel").getBoundingClientRect().top : innerHeight);
  }
}
