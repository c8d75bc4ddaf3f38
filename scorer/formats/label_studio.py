"""Label Studio's JSON: tasks whose labelled regions are mentions, joined by relations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..document import Document
from ..files import atomic_write
from ..problems import InputError, Place, quoted
from ..spacing import Span, utf16_length
from . import jsonl, offsets
from .clusters import annotations_by_entity, word_span
from .format import Format, Holds, InputFile, spaces_in_words, text_writer
from .json_reader import Dialect
from .json_records import Record
from .lines import STDIN, FilePath
from .names import LABEL_STUDIO, stem
from .relations import Relation, connected, coreferential

# The names of the text and of the labels in the labelling configuration, and the key of the id.
_TEXT, _LABELS, _ID = "text", "label", "document_id"
# The label that stands for no type, since a region needs one.
_UNTYPED = "Mention"
_COREFERENCE, _PREDICTIONS = "Coreference", "predictions"


class _Tasks(Dialect):
    """Reads what people annotated or, if nobody has annotated anything, the predictions."""

    def documents(self, unread: Iterator[Record], file: InputFile) -> Iterator[Document]:
        tasks = list(unread)
        # The user's choice may name an annotator by number, the predictions, and relation labels.
        chosen = (file.options.field or "").split("+")
        annotator = next((name for name in chosen if name.isdecimal() or "@" in name), None)
        labels = "+".join(name for name in chosen if name not in (annotator, _PREDICTIONS))
        is_predicted = _PREDICTIONS in chosen or not (annotator or any(map(_annotations, tasks)))
        for task in tasks:
            try:
                _name(task)
                results = _predicted(task) if is_predicted else _annotated(task, annotator)
                if results is None:
                    cause = "this task has no annotation to read, so it is left out."
                    file.log.warn(task.place, cause, kind="tasks without annotation")
                else:
                    yield _document(task, results, labels or None)
            except InputError as error:
                file.log.report(error)


def _is_task(record: Record) -> bool:
    """A record of another format may have `data` too, but has its words at the top."""
    return record.fields.keys().isdisjoint(("sentences", "tokens", "text", "words", "cased_words"))


def _name(task: Record) -> None:
    name = task.get("data", dict).get(_ID)
    if name is not None:
        task.place = task.place._replace(document=task.checked(str(name), str, f"'{_ID}'"))


def _objects(task: Record, value: object, what: str) -> list[dict[str, Any]]:
    items = task.checked(value or [], list, f"'{what}'")
    return [task.checked(item, dict, f"each item of '{what}'") for item in items]


def _annotations(task: Record) -> list[dict[str, Any]]:
    """Return the annotations that were not skipped."""
    found = _objects(task, task.fields.get("annotations"), "annotations")
    return [annotation for annotation in found if not annotation.get("was_cancelled")]


def _author(annotation: dict[str, Any]) -> list[str]:
    """Return the annotator's number, and the address too if the export has it."""
    author = annotation.get("completed_by")
    names = [author.get("id"), author.get("email")] if isinstance(author, dict) else [author]
    return list(map(str, names))


def _annotated(task: Record, annotator: str | None) -> list[dict[str, Any]] | None:
    found = [a for a in _annotations(task) if annotator in (None, *_author(a))]
    authors = list(dict.fromkeys(_author(annotation)[0] for annotation in found))
    if len(authors) > 1:
        cause = f"this task was annotated by the users {quoted(', '.join(authors))}."
        remedy = f"Name one in the format, as in {LABEL_STUDIO}:field={authors[0]}."
        raise InputError(f"{cause} {remedy}", task.place)
    if len(found) > 1:
        cause = "one user annotated this task several times. The latest version is read."
        task.log.warn(task.place, cause, kind="tasks annotated several times")
        found.sort(key=lambda annotation: str(annotation.get("updated_at", "")))
    return _objects(task, found[-1].get("result"), "result") if found else None


def _predicted(task: Record) -> list[dict[str, Any]]:
    # An export may list only the predictions' numbers, which is an error here.
    found = _objects(task, task.fields.get(_PREDICTIONS), _PREDICTIONS)
    if len(found) > 1:
        raise InputError("this task has several predictions. Keep one of them.", task.place)
    return _objects(task, found[0].get("result"), "result") if found else []


def _text_of(task: Record) -> str:
    """Return the text, under whatever key the labelling configuration gave it."""
    data = task.get("data", dict)
    texts = [value for name, value in data.items() if isinstance(value, str) and name != _ID]
    return task.checked(data.get(_TEXT, max(texts, key=len, default=None)), str, "the task's text")


def _document(task: Record, results: Sequence[dict[str, Any]], labels: str | None) -> Document:
    text, place, line = _text_of(task), task.place, task.place.line or 1
    spans, types, relations = dict[str, Span](), dict[str, str](), []
    for number, result in enumerate(results):
        match result:
            case {"type": "relation"}:
                ids = [str(result.get("from_id")), str(result.get("to_id"))]
                names = task.words(result.get("labels") or [_COREFERENCE], "labels")
                relations += [Relation(name, ids, line) for name in names]
            case {"value": {"start": start, "end": end} as value}:
                # Each answer about a region, such as a choice, repeats its id and offsets.
                id = str(result.get("id", number))
                spans[id] = _span(task, text, start, end, value.get("text"))
                for name in task.words(value.get("labels") or [], "labels")[:1]:
                    types.setdefault(id, name)
    for relation in relations:
        if unknown := [id for id in relation.ids if id not in spans]:
            raise InputError(f"a relation joins {quoted(unknown[0])}, which is no region.", place)
    identities = coreferential(relations, labels, LABEL_STUDIO, place, task.log)
    entity_of = connected(spans, (relation.ids for relation in identities))
    # Of two regions on one span, keep the one that is linked.
    ordered = sorted(spans, key=lambda id: len(entity_of[id]) == 1)
    # The mentions are numbered in place of their lines, so that their types can be found again.
    mentions = [(entity_of[id][0], [spans[id]], at) for at, id in enumerate(ordered)]
    document = offsets.document_of(text, mentions, place, LABEL_STUDIO, task.log)
    typed = (a._replace(type=types.get(ordered[a.line]), line=line) for a in document.annotations)
    annotations = [a._replace(type=None) if a.type == _UNTYPED else a for a in typed]
    sentences = offsets.lines_as_sentences(document)
    unread = {
        "other relations": len(relations) - len(identities),
        "other answers": sum(r.get("type") not in ("labels", "relation") for r in results),
        "other values in tasks' data": max(0, len(task.get("data", dict).keys() - {_ID}) - 1),
    }
    return replace(document, annotations=annotations, sentences=sentences, unread=unread)


def _span(task: Record, text: str, start: object, end: object, quote: object) -> Span:
    """Return a region's characters. Older versions count in UTF-16, which its quote gives away."""

    def squeezed(words: str) -> str:
        # The editor writes a line break in a quote as \n.
        return "".join(words.replace("\\n", "").split())

    def fits(first: int, after: int) -> bool:
        is_quoted = not isinstance(quote, str) or squeezed(quote) == squeezed(text[first:after])
        return 0 <= first < after <= len(text) and is_quoted

    span = task.checked(start, int, "a region's start"), task.checked(end, int, "a region's end")
    if fits(*span):
        return span
    units = accumulate(map(utf16_length, text), initial=0)
    positions = {unit: position for position, unit in enumerate(units)}
    converted = positions.get(span[0], -1), positions.get(span[1], -1)
    if fits(*converted):
        return converted
    cause = f"the text has {quoted(text[span[0] : span[1]])} at {span[0]} to {span[1]}, not"
    raise InputError(f"{cause} {quoted(str(quote or 'a mention'))}. Was it changed?", task.place)


def _render(document: Document, _number: int) -> str:
    """Return a task. Its entities are a prediction, which an annotator gets a copy of."""
    text, spans = document.written or offsets.tokenised(document)
    regions, relations = list[dict[str, Any]](), []
    for entity in annotations_by_entity(document):
        first = len(regions)
        for mention in sorted(entity, key=lambda a: a.nodes):
            word, after = word_span(document, mention.nodes, "Label Studio")
            start, end = spans[word][0], spans[after - 1][1]
            value = {"start": start, "end": end, "text": text[start:end]}
            value["labels"] = [mention.type or _UNTYPED]
            names = {"id": f"m{len(regions) + 1}", "from_name": _LABELS, "to_name": _TEXT}
            regions.append({**names, "type": "labels", "value": value})
        for earlier, later in pairwise(regions[first:]):
            ends = {"from_id": later["id"], "to_id": earlier["id"], "direction": "right"}
            relations.append({"type": "relation", **ends, "labels": [_COREFERENCE]})
    data = {_TEXT: text} | ({_ID: document.id} if document.id else {})
    prediction = {"model_version": "coref-harness", "result": regions + relations}
    return jsonl.line_of({"data": data, _PREDICTIONS: [prediction]}).rstrip()


def _configuration(labels: Iterable[str]) -> bytes:
    view = ElementTree.Element("View")
    relations = ElementTree.SubElement(view, "Relations")
    ElementTree.SubElement(relations, "Relation", value=_COREFERENCE)
    control = ElementTree.SubElement(view, "Labels", name=_LABELS, toName=_TEXT)
    for label in labels:
        ElementTree.SubElement(control, "Label", value=label)
    ElementTree.SubElement(view, "Text", name=_TEXT, value=f"${_TEXT}", granularity="word")
    ElementTree.indent(view)
    return f"{ElementTree.tostring(view, encoding='unicode')}\n".encode()


def _is_edited(configuration: Path) -> bool:
    """Tell whether a file differs from the configuration that is written for its labels."""
    content = configuration.read_bytes()
    try:
        labels = ElementTree.fromstring(content).iter("Label")
    except ElementTree.ParseError:
        return True
    return content != _configuration(label.get("value", "") for label in labels)


def _write(documents: Iterable[Document], path: FilePath) -> None:
    """Write the tasks and, beside a file, their configuration as NAME.label_config.xml."""
    types: set[str] = set()

    def render(document: Document, number: int) -> str:
        types.update(a.type for a in document.annotations if a.type and a.type != _UNTYPED)
        return _render(document, number)

    configuration = Path(path).parent / f"{stem(path)}.label_config.xml"
    if path != STDIN and configuration.is_file() and _is_edited(configuration):
        cause = "this labelling configuration has been edited, and would be lost."
        raise InputError(f"{cause} Remove it, or choose another name.", Place(str(configuration)))
    text_writer(render, jsonl.as_array)(documents, path)
    if path != STDIN and Path(path).is_file():
        with atomic_write(configuration) as stream:
            stream.write(_configuration([_UNTYPED, *sorted(types)]))


FORMATS = [
    Format(
        LABEL_STUDIO,
        _Tasks("data", lambda task, *_: _document(task, _predicted(task), None), confirms=_is_task),
        extensions=(".label-studio.json",),
        write=_write,
        holds=Holds.DOCUMENT_IDS | Holds.SENTENCES | Holds.TYPES | Holds.CROSSING | Holds.SPACING,
        alters=lambda document: spaces_in_words(document) | offsets.alterations(document),
        by_characters=True,
    )
]
