"""Small files in the Universal Anaphora format."""

HEADER = "# global.columns = ID FORM IDENTITY BRIDGING DISCOURSE_DEIXIS\n"


def ua_text(*words, id="d", header=HEADER):
    """One sentence, from words such as `Ada (EntityID=1|MarkableID=a)`. `∅` is a zero."""
    lines, number = [f"# newdoc id = {id}"], 0
    for word in words:
        cells = word.split()
        number += cells[0] != "∅"
        name = f"{number}.1" if cells[0] == "∅" else str(number)
        lines.append("  ".join([name, *cells, *"___"][:5]))
    return header + "\n".join([*lines, "", ""])


def opening(entity, markable, **fields):
    more = "".join(f"|{name}={value}" for name, value in fields.items())
    return f"(EntityID={entity}|MarkableID={markable}{more}"


def single(entity, markable, **fields):
    return f"{opening(entity, markable, **fields)})"


def story(members=("1", "2"), anchor="a", expletive=True, passage="1-DD"):
    """A text with one of each kind of annotation. The arguments change them."""
    ada, bo = ({"ElementOf": 3} if entity in members else {} for entity in "12")
    bridge = f"(MarkableID=e|MentionAnchor={anchor})" if anchor else "_"
    return ua_text(
        f"Ada {single(1, 'a', **ada)} _ {opening('1-DD', 'p')}",
        "met",
        f"Bo {single(2, 'b', **bo)} _ )",
        f"she {single(1, 'c')}",
        f"they {single(3, 'd')}",
        f"hands {single(4, 'e')} {bridge}",
        f"it {single('5-Pseudo', 'f') if expletive else '_'}",
        f"that _ _ {single(passage, 'q')}",
        f"them {single(3, 'g')}",
    )
