// The user's corrections, which the browser remembers, and the table that `--cast` reads.
class Corrections {
  static STORAGE_KEY = `coref-harness corrections 1 ${data.checksum}`;
  static FILE_NAME = "cast.csv";

  // `redraw()` is called after each change.
  constructor(redraw) {
    this.redraw = redraw;
    this.stories = new Map();
    this.made = JSON.parse(this.withStorage((storage) => storage.getItem(Corrections.STORAGE_KEY)) ?? "[]");
    byId("undo").onclick = () => this.undo();
    byId("save").onclick = () => this.save();
    this.announce();
  }

  // A notebook's frame has no storage, and a browser's may be full or switched off.
  withStorage(use) {
    try {
      return use(localStorage);
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
    }
  }

  storyOf(text) {
    if (!this.stories.has(text)) {
      this.stories.set(text, new Story(text, this.made.filter(({ document }) => data.documents[document] === text)));
    }
    return this.stories.get(text);
  }

  add(text, correction, said) {
    this.made.push({ document: data.documents.indexOf(text), ...correction });
    this.changed(text, said);
  }

  undo() {
    this.changed(data.documents[this.made.pop().document], "Undone.");
    if (!this.made.length) byId("next").focus();
  }

  changed(text, said) {
    this.stories.delete(text);
    this.withStorage((storage) => storage.setItem(Corrections.STORAGE_KEY, JSON.stringify(this.made)));
    this.announce(said);
    this.redraw();
  }

  announce(said = "") {
    byId("corrections").hidden = !this.made.length;
    byId("corrected").replaceChildren(element("b", `${counted(this.made.length, "correction")}. `), said);
  }

  // Every entity has a row, since `--cast` compares the table with what the resolver finds.
  table() {
    const rows = data.documents.flatMap((text) => this.storyOf(text).cast.map((entity) => {
      const { name, names, type, mentions, offsets } = entity;
      // A name that was moved to a row which had it already is listed twice.
      const isShared = ({ index, mentions }) => entity.takenNames.includes(index) && new Set(mentions.map((one) => text.mentions[one.index][2])).size > 1;
      const otherNames = names.flatMap((other) => (isShared(other) ? [other.text, other.text] : other.text === name ? [] : [other.text]));
      return [text.id, name, otherNames.join("; "), type, mentions.length, offsets[0] ?? "", offsets.slice(1).join("; ")];
    }));
    // The apostrophe keeps a spreadsheet from taking text for a formula.
    const cell = (value) => `"${String(value).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
    const header = "document,name,other_names,type,count,first_character,merged";
    return [header, ...rows.map((row) => row.map(cell).join(",")), ""].join("\r\n");
  }

  save() {
    // Spreadsheets know UTF-8 by the byte order mark.
    const file = new Blob(["\ufeff", this.table()], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: Corrections.FILE_NAME }).click();
    const option = element("code", `--cast ${Corrections.FILE_NAME}`);
    this.announce(element("span", "Now resolve with ", option));
  }
}
