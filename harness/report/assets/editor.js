// The dialog in which an entity is renamed, merged or split.
class Editor {
  static CHOICES_AT_ONCE = 5;

  constructor(corrections) {
    this.corrections = corrections;
    byId("close-editor").onclick = () => byId("editor").close();
    byId("rename").onclick = () => this.rename();
    byId("new-name").onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      // The key would otherwise press the button that gets the focus back.
      event.preventDefault();
      this.rename();
    };
    byId("merge-search").oninput = () => this.drawMergers();
  }

  open(entity) {
    this.entity = entity;
    byId("editor-title").replaceChildren(...nameWithDot(entity));
    byId("new-name").value = entity.name;
    byId("merge-search").value = byId("name-problem").textContent = "";
    const others = entity.names.length > 1 ? entity.names.filter(({ text }) => folded(text) !== folded(entity.name)) : [];
    byId("splitting").hidden = !others.length;
    this.drawChoices("split-choices", others, (name) => {
      const label = [excerpt(entity.story.text, name.text), element("small", counted(name.mentions.length, "mention"))];
      return button(label, () => this.correct({ split: entity.number, name: name.index }, `Split off ${name.text}.`));
    });
    this.drawMergers();
    byId("editor").showModal();
  }

  drawChoices(id, items, draw) {
    const list = element("ul"), item = (one) => element("li", draw(one));
    const more = paginate(list, items, item, 4 * Editor.CHOICES_AT_ONCE, Editor.CHOICES_AT_ONCE);
    byId(id).replaceChildren(items.length ? list : element("p.note", "No name matches."), more);
  }

  // Without a search, those of the same kind come first, and of them those that share a surname.
  drawMergers() {
    const { entity } = this, surname = ({ name }) => folded(name).split(" ").at(-1);
    const likeness = (other) => 2 * (other.isPerson === entity.isPerson) + (other.isNotable && surname(other) === surname(entity));
    const query = byId("merge-search").value.trim(), others = entity.story.cast.filter((other) => other !== entity);
    const choices = query ? entitiesMatching(others, query).map((match) => match.entity) : others.sort((a, b) => likeness(b) - likeness(a));
    this.drawChoices("merge-choices", choices, (other) => button([element("span", nameWithDot(other)), element("small", counted(other.mentions.length, "mention"))], () => this.merge(other)));
  }

  // The name that is kept is the user's own, or else a proper name, or else that of the larger.
  merge(other) {
    const rank = (entity) => (entity.isRenamed ? 2 : +Boolean(entity.names[0]?.isProper));
    const [kept, lost] = [other, this.entity].sort((a, b) => rank(b) - rank(a) || b.mentions.length - a.mentions.length);
    this.correct({ merge: lost.number, into: kept.number }, `Merged ${lost.name} into ${kept.name}.`);
  }

  rename() {
    const { entity } = this, name = byId("new-name").value.trim().replace(/\s+/g, " ");
    if (name === entity.name) return byId("editor").close();
    // In the table, giving a row another's name merges the two.
    const isTaken = entity.story.cast.some((other) => other !== entity && folded(other.name) === folded(name) && folded(name));
    const problem = !name ? "Type a name." : isTaken ? "Another has this name. Merge the two, or choose a different name." : "";
    byId("name-problem").textContent = problem;
    if (!problem) this.correct({ rename: entity.number, name }, `Renamed to ${name}.`);
  }

  correct(correction, said) {
    byId("editor").close();
    this.corrections.add(this.entity.story.text, correction, said);
    byId("edit")?.focus({ preventScroll: true });
  }
}
