"""Training a resolver or a parser on annotated corpora."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from resolvers import neural
from scorer import Document, InputError
from scorer.fingerprint import digest, short_hash
from scorer.formats.reading import read_documents
from scorer.problems import Log, Place, quoted, suggestion

from ..corpora.named import locate
from ..corpora.sources import files_of
from ..evaluation.evaluator import Evaluator
from ..plugins import options as option_text
from ..plugins.errors import resolver_errors
from ..plugins.loading import MENTIONS, needs_of
from ..plugins.resolver import Resolver
from ..plugins.systems import systems_named
from .examples import OnDisk, StoredExamples
from .teacher import Teaching, label_cache


class Plan(NamedTuple):
    """The arguments of `harness train`."""

    corpora: Sequence[str]
    dev: Sequence[str]
    folder: Path
    seed: int
    teaching: Teaching | None = None


def train_resolver(
    resolver: Resolver, plan: Plan, open_corpus: Callable[[str], AbstractContextManager[Evaluator]]
) -> None:
    """Call a resolver's `train`. `open_corpus` gives the evaluator for a corpus's name."""
    module, options = resolver.module, resolver.built_options()
    if not callable(getattr(module, "train", None)):
        raise InputError(
            f"resolver {quoted(resolver.name, 200)} cannot be trained: it defines no "
            "train(examples, dev, options, folder, seed)."
        )
    needs = needs_of(resolver.name, module)
    mention_options = resolver.mention_options if MENTIONS in needs else None
    if plan.teaching:
        # A misspelt teacher is refused before the corpora are read.
        systems_named([plan.teaching.teacher])
    with _temporary_file_in(plan.folder) as file, label_cache(plan.folder) as cache:
        examples, dev = StoredExamples(file), StoredExamples(file)
        for corpora, stored in (plan.corpora, examples), (plan.dev, dev):
            for corpus in corpora:
                with open_corpus(corpus) as run:
                    stored.add(run, needs, mention_options)
            if not any(example.entities for example in stored):
                raise InputError("there are no mentions to learn from.", Place(", ".join(corpora)))
        if plan.teaching:
            examples.add_taught(plan.teaching, cache, needs, mention_options)
        with resolver_errors(resolver.name, "to train"):
            module.train(examples, dev, options, plan.folder, plan.seed)


def train_parser(spec: str, plan: Plan, log: Log) -> None:
    """Train the built-in parser with the options in `spec`, such as `parser:epochs=12`."""
    neural.require("training a parser")
    # Imported here, since it needs the optional torch.
    from resolvers.neural.parser import training

    given = option_text.parse(spec.partition(":")[2], spec)
    known = option_text.defaults(training.Options)
    for name in given.keys() - known.keys():
        raise InputError(f"the parser has no option {quoted(name)}. {suggestion(name, known)}")
    options = option_text.build(training.Options, given, spec)
    with _temporary_file_in(plan.folder) as file, label_cache(plan.folder) as cache:
        treebank, dev, taught = (OnDisk[Document](file) for _ in range(3))
        sources = {
            "corpora": [_add_treebank(corpus, treebank, log) for corpus in plan.corpora],
            "dev_corpora": [_add_treebank(corpus, dev, log) for corpus in plan.dev],
        }
        if plan.teaching:
            sources["corpora"].append(_add_taught_trees(plan.teaching, cache, taught))
        training.train(treebank, dev, options, plan.folder, plan.seed, sources, taught)


def _temporary_file_in(folder: Path) -> IO[bytes]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return TemporaryFile(dir=folder)
    except OSError as error:
        cause = f"cannot write to this folder: {error.strerror}."
        raise InputError(cause, Place(str(folder))) from None


def _add_treebank(corpus: str, treebank: OnDisk[Document], log: Log) -> dict[str, Any]:
    digests = []
    for path in files_of([locate(corpus)], log):
        for document in filter(lambda document: document.forms, read_documents(path, log)):
            if not document.has_tree:
                cause = "a parser learns from CoNLL-U with HEAD and DEPREL filled in."
                raise InputError(cause, document.place)
            digests.append(digest(document))
            treebank.append(document)
    return {"name": Path(corpus).name, "documents": len(digests), "hash": short_hash(digests)}


def _add_taught_trees(teaching: Teaching, cache: Path, taught: OnDisk[Document]) -> dict[str, Any]:
    digests = []
    for document in teaching.over_texts(cache, [], attrgetter("parsed"), wants_trees=True):
        if document.has_tree:
            digests.append(digest(document))
            taught.append(document)
    return teaching.card(len(digests), short_hash(digests))
