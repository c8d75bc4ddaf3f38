"""Finding what a user changed in the cast table, and which mentions that binds.

The table is compared with the entities that the resolver gives without it. So a row that was not
edited changes nothing, and rows that happen to share a name, such as *her mother*, stay apart.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple

from resolvers import CastMember
from resolvers.english.names.display import name_in, names_of
from scorer import Document, Mention
from scorer.document import reading_order
from scorer.problems import Log, Place, quoted

from ..plugins.output import Output
from .cast_table import CastRow


class Corrections(NamedTuple):
    # For the resolver. Empty if no mention is to change its entity.
    cast: Sequence[CastMember] = ()
    # The user's name for an entity, at one mention of each of the parts that were merged into it.
    listed: Mapping[Mention, str] = MappingProxyType({})
    # The rows that were merged or split, each with its mentions.
    edits: Sequence[tuple[Place, CastMember]] = ()


def name_key(name: str) -> str:
    """Return what two spellings of a name share, whatever their case, spaces and punctuation."""
    words = unicodedata.normalize("NFKC", name).casefold().split()
    kept = words[1:] if len(words) > 1 and words[0] == "the" else words
    return "".join(filter(str.isalnum, "".join(kept))) or name


class _Entity:
    """An entity as the resolver gave it without the table."""

    def __init__(self, document: Document, mentions: Sequence[Mention]) -> None:
        self.mentions = mentions
        self.by_name: defaultdict[str, list[Mention]] = defaultdict(list)
        self.proper_names = set()
        for mention in mentions:
            if name := name_in(document, mention):
                self.by_name[name_key(name.text)].append(mention)
                self.proper_names |= {name_key(name.text)} if name.is_proper else set()
        names = [name.text for name in names_of(document, mentions)]
        self.is_unnamed = not names
        self.name = names[0] if names else None
        # What its row says before any edit. A row without a name shows a pronoun.
        self.spellings = names or list(map(document.text_of, mentions))
        self.keys = {name_key(part) for text in self.spellings for part in (text, *text.split(";"))}
        self.rows: list[_Row] = []


@dataclass(eq=False)
class _Row:
    source: CastRow
    # The keys of its names.
    keys: set[str]
    entities: list[_Entity] = field(default_factory=list)
    # Where it is one with other rows, they all lead to the one that stands for them.
    merged_into: "_Row | None" = None

    @property
    def key(self) -> str:
        return name_key(self.source.name)

    @property
    def group(self) -> "_Row":
        return self.merged_into.group if self.merged_into else self

    @property
    def is_renamed(self) -> bool:
        if not (self.entities and self.source.name):
            return False
        first = self.entities[0]
        return self.key not in first.keys if first.is_unnamed else self.source.name != first.name

    def had(self, key: str) -> bool:
        return any(key in entity.keys for entity in self.entities)

    def own(self, entity: _Entity) -> None:
        if entity not in self.entities:
            self.entities.append(entity)
            entity.rows.append(self)


def corrections_for(
    document: Document, entities: Iterable[Sequence[Mention]], table: Sequence[CastRow], log: Log
) -> Corrections:
    """Compare the table with the entities, and warn of any name that is not in the text.

    Args:
        document: The document, with its text as the table's offsets count it.
        entities: What the resolver gives without the table, in text order.
        table: The rows for this document.
        log: Receives the warnings.
    """
    found = [_Entity(document, entity) for entity in entities]
    by_name: defaultdict[str, list[_Entity]] = defaultdict(list)
    for entity in found:
        for key in entity.keys:
            by_name[key].append(entity)
    rows = [_Row(row, {name_key(n) for n in (row.name, *row.other_names) if n}) for row in table]
    _match_by_offset(document, rows, found, log)
    _match_by_names([row for row in rows if not row.entities], by_name)
    _merge_namesakes(rows, log)
    _warn_of_unknown_names(rows, by_name, log)
    return _corrections(rows, found, _kept(found) | _moved(rows, by_name, log))


def _match_by_offset(
    document: Document, rows: Sequence[_Row], entities: Sequence[_Entity], log: Log
) -> None:
    """Give each row the entities that have a mention at its offsets."""
    starts = {start for start, _ in document.offsets}
    stale = next((row for row in rows if not starts.issuperset(row.source.offsets)), None)
    if stale:
        cause = "no word starts at this row's offset. Has the text changed? Only names are used."
        log.warn(stale.source.place, cause, kind="tables for another text")
        return
    at: defaultdict[int, list[_Entity]] = defaultdict(list)
    mentions = [(mention, entity) for entity in entities for mention in entity.mentions]
    # An entity's first mention is preferred, and then the longer, as *her mother* is to *her*.
    for mention, entity in sorted(mentions, key=lambda m: (m[0] != m[1].mentions[0], -m[0].end)):
        at[document.offsets[mention.start][0]].append(entity)
    unmatched = []
    for row in rows:
        for offset in row.source.offsets:
            named = [entity for entity in at[offset] if entity.keys & row.keys]
            if named:
                row.own(max(named, key=lambda entity: (not entity.rows, row.key in entity.keys)))
            else:
                unmatched.append((row, offset))
    for row, offset in unmatched:
        if free := [entity for entity in at[offset] if not entity.rows]:
            row.own(free[0])


def _match_by_names(rows: Sequence[_Row], by_name: Mapping[str, Sequence[_Entity]]) -> None:
    """Give each row the unmatched entity with most of its names. The larger wins a tie."""

    def fit(pair: tuple[_Row, _Entity]) -> tuple[object, ...]:
        row, entity = pair
        is_same = row.source.name == entity.name
        return len(row.keys & entity.keys), is_same, len(entity.mentions)

    pairs = [
        (row, entity)
        for row in rows
        for key in sorted(row.keys)
        for entity in by_name.get(key, ())
        if not entity.rows
    ]
    for row, entity in sorted(pairs, key=fit, reverse=True):
        if not row.entities and not entity.rows:
            row.own(entity)


def _merge_namesakes(rows: Sequence[_Row], log: Log) -> None:
    """Merge each row that was given another row's name into that row."""
    as_written: defaultdict[str, list[_Row]] = defaultdict(list)
    as_other_name: defaultdict[str, list[_Row]] = defaultdict(list)
    renamed: defaultdict[str, list[_Row]] = defaultdict(list)
    for row in rows:
        proper = {key for entity in row.entities for key in entity.proper_names} & row.keys
        # Another of its own descriptions may just be what an earlier correction led to.
        is_new = not row.had(row.key) or (row.is_renamed and row.key in proper)
        if row.source.name:
            (renamed if is_new else as_written)[row.key].append(row)
        for key in proper - {row.key}:
            as_other_name[key].append(row)
    for key, group in renamed.items():
        has_entities = any(row.entities for row in group)
        targets = as_written[key] or (as_other_name[key] if has_entities else [])
        if len(targets) > 1 and has_entities:
            cause = f"{len(targets)} other rows have the name {quoted(group[0].source.name)}."
            remedy = "To merge with one of them, give both rows a new name."
            log.warn(group[0].source.place, f"{cause} {remedy}", kind="ambiguous names")
        first = (targets[0] if len(targets) == 1 else group[0]).group
        for row in group:
            if row.group is not first:
                row.group.merged_into = first


def _warn_of_unknown_names(
    rows: Sequence[_Row], by_name: Mapping[str, Sequence[_Entity]], log: Log
) -> None:
    """A row's first name may be new, as long as something else shows whose row it is."""
    spellings = list(dict.fromkeys(e.name for group in by_name.values() for e in group if e.name))
    for row in rows:
        is_identified = row.group.entities or row.entities or row.keys & by_name.keys()
        for name in (*row.source.other_names, *([] if is_identified else [row.source.name])):
            if name and name_key(name) not in by_name:
                close = get_close_matches(name, spellings, n=1, cutoff=0.8)
                hint = f" Did you mean {quoted(close[0])}?" if close else ""
                cause = f"no mention has the name {quoted(name)}, so it is ignored.{hint}"
                log.warn(row.source.place, cause, kind="unknown names")


def _kept(entities: Iterable[_Entity]) -> dict[Mention, _Row]:
    """Return the mentions that stay in their entity's row."""
    kept: dict[Mention, _Row] = {}
    for entity in entities:
        groups = {row.group for row in entity.rows}
        if entity.is_unnamed and len(groups) == 1:
            kept |= dict.fromkeys(entity.mentions, entity.rows[0].group)
        for key, mentions in entity.by_name.items():
            keepers = {row.group for row in entity.rows if key in row.keys}
            # Renaming a row takes the old name out of the table, but not out of the entity.
            if not keepers and key == name_key(entity.name or ""):
                keepers = groups
            if len(keepers) == 1:
                kept |= dict.fromkeys(mentions, keepers.pop())
    return kept


def _moved(
    rows: Sequence[_Row], by_name: Mapping[str, Sequence[_Entity]], log: Log
) -> dict[Mention, _Row]:
    """Return the mentions whose name was added to another row."""
    takers: defaultdict[str, list[_Row]] = defaultdict(list)
    for row in rows:
        for key in sorted(row.keys):
            # The new name of a row that has mentions is only for show.
            is_for_show = key == row.key and row.entities
            if key in by_name and not row.had(key) and not is_for_show:
                takers[key].append(row)
    moved: dict[Mention, _Row] = {}
    for key, (row, *others) in takers.items():
        givers = _givers(key, by_name[key])
        if givers and all(other.group is row.group for other in others):
            for entity in givers:
                moved |= dict.fromkeys(entity.by_name.get(key) or entity.mentions, row.group)
        elif givers or not any(entity.rows[0].group is row.group for entity in by_name[key]):
            name = next(n for n in (row.source.name, *row.source.other_names) if name_key(n) == key)
            cause = f"{quoted(name)} is in several other rows, so it is not moved to this one."
            remedy = "Remove it from the row whose mentions you mean."
            log.warn(row.source.place, f"{cause} {remedy}", kind="ambiguous names")
    # A name that was moved to a row that had it already now stands there twice.
    for row in rows:
        repeated = (name for name, count in Counter(row.source.other_names).items() if count > 1)
        for key in map(name_key, repeated):
            for entity in _dropping(key, by_name.get(key, ())):
                moved |= dict.fromkeys(entity.by_name.get(key, ()), row.group)
    return moved


def _dropping(key: str, entities: Iterable[_Entity]) -> list[_Entity]:
    """Return the entities from whose rows this name was removed."""
    return [e for e in entities if e.rows and not any(key in row.keys for row in e.rows)]


def _givers(key: str, entities: Sequence[_Entity]) -> Sequence[_Entity]:
    """Return those of the entities with this name that lose it to another row."""
    if len(entities) == 1:
        return entities
    dropped = _dropping(key, entities)
    unlisted = [entity for entity in entities if not entity.rows]
    # Of the many entities with one description, such as *the man*, few are the same.
    is_proper = any(key in entity.proper_names for entity in entities)
    return dropped + unlisted if is_proper else dropped or unlisted


def _corrections(
    rows: Sequence[_Row], entities: Sequence[_Entity], bound: Mapping[Mention, _Row]
) -> Corrections:
    parts: defaultdict[_Row, dict[_Entity, list[Mention]]] = defaultdict(dict)
    for entity in entities:
        for mention in filter(bound.__contains__, entity.mentions):
            parts[bound[mention]].setdefault(entity, []).append(mention)
    sharers = Counter(chain.from_iterable(parts.values()))
    listed: dict[Mention, str] = {}
    edits, unedited = [], []
    for row in filter(parts.__contains__, rows):
        name = row.source.name or next(iter(row.source.other_names))
        is_edited = len(parts[row]) > 1 or any(sharers[entity] > 1 for entity in parts[row])
        if row.source.name and (is_edited or row.is_renamed):
            listed |= {mentions[0]: name for mentions in parts[row].values()}
        mentions = sorted(chain(*parts[row].values()), key=reading_order)
        if is_edited:
            edits.append((row.source.place, CastMember(name, mentions)))
        else:
            # Its proper names are bound too, or they might follow a name that was moved.
            (entity,) = parts[row]
            proper = {mention for key in entity.proper_names for mention in entity.by_name[key]}
            if named := [mention for mention in mentions if mention in proper]:
                unedited.append(CastMember(name, named))
    return Corrections(
        [*(member for _, member in edits), *unedited] if edits else [], listed, edits
    )


def corrected(output: Output, corrections: Corrections, log: Log) -> Output:
    """Add the user's names, and check that each edited row has one entity and no other row's."""
    if not (corrections.listed or corrections.edits):
        return output
    entity_of = {mention: n for n, entity in enumerate(output.entities) for mention in entity}

    def entities_of(member: CastMember) -> set[int]:
        return {entity_of[mention] for mention in member.mentions if mention in entity_of}

    rows_in = Counter(number for member in corrections.cast for number in entities_of(member))
    for place, member in corrections.edits:
        if sum(rows_in[number] for number in entities_of(member)) > 1:
            cause = f"{output.system} did not make {quoted(member.name)} one entity of its own."
            log.warn(place, cause, kind="rows that were not followed")
    return replace(output, listed=corrections.listed)
