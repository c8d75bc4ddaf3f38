"""The command `train`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.problems import Log, printable
from scorer.settings import Settings

from ..evaluation.evaluator import Evaluator
from ..pipeline.pipeline import Run
from ..pipeline.settings import RunSettings
from ..plugins.systems import resolver_named
from ..training.teacher import Teaching
from ..training.train import Plan, train_parser, train_resolver
from . import options
from .command import stdout_to_stderr
from .printing import warn
from .runs import open_evaluator, open_run


@options.with_scoring_settings
def train(
    name: Annotated[
        str,
        Argument(
            metavar="RESOLVER",
            help="learned, parser, or a resolver with a `train` function. Options may follow.",
        ),
    ],
    corpora: Annotated[
        list[str], Option("--corpus", metavar="FILE|NAME", help="Training data. May be repeated.")
    ],
    dev: Annotated[
        list[str], Option("--dev", metavar="FILE|NAME", help="Development data. May be repeated.")
    ],
    folder: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="Save the model here.")
    ],
    scoring: Settings,
    seed: Annotated[int, Option("--seed", min=0, metavar="N", help="Seed the training.")] = 0,
    unlabelled: Annotated[
        list[str] | None,
        Option("--unlabelled", metavar="INPUT", help="Text for the teacher. May be repeated."),
    ] = None,
    teacher: Annotated[
        str | None,
        Option(
            "--teacher",
            metavar="SYSTEM",
            help="A system or a parser. Its labels for --unlabelled are learned first.",
        ),
    ] = None,
    parser: options.ParserOption = None,
    mentions: options.MentionsOption = "detected",
    strict: options.StrictOption = False,
    key_format: options.KeyFormatOption = None,
) -> None:
    """Train a resolver or a parser.

    After an interruption, the same command resumes where it stopped.

    \b
    Examples:
      harness train learned --corpus train.conllu --dev dev.conllu -o model
      harness train learned:tune=adapters --corpus train.conllu --dev dev.conllu -o tuned
      harness train parser:epochs=12 --corpus train.conllu --dev dev.conllu -o my-parser
    """

    if bool(teacher) != bool(unlabelled):
        raise InputError("give --teacher and --unlabelled together, or neither.")
    is_parser = name.partition(":")[0] == "parser"
    settings = RunSettings(scoring, None, parser, mentions == "gold", strict, key_format)

    @contextmanager
    def reading(corpus: str) -> Iterator[Evaluator]:
        with open_evaluator(corpus, settings) as run:
            yield run
        warn(run.log.warnings)

    @contextmanager
    def labelling(paths: Sequence[FilePath], cache: Path) -> Iterator[Run]:
        used = RunSettings(parser=teacher if is_parser else parser, strict=strict, cache=cache)
        with open_run(paths, used) as run:
            yield run
        warn(run.log.warnings)

    teaching = Teaching(teacher, unlabelled, labelling) if teacher and unlabelled else None
    plan = Plan(corpora, dev, folder, seed, teaching)
    with stdout_to_stderr():
        if is_parser:
            train_parser(name, plan, log := Log(strict))
            warn(log.warnings)
            use = f"--parser {folder}"
        else:
            train_resolver(resolver := resolver_named(name), plan, reading)
            use = f"{resolver.source}:model={folder}"
    print(printable(f"Trained. Use it as {use}"), file=sys.stderr)
