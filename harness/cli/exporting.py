"""The command `export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from resolvers import neural
from scorer.files import new_folder
from scorer.problems import printable

from .command import stdout_to_stderr


def export(
    models: Annotated[
        list[Path],
        Argument(
            metavar="FOLDER...",
            help="A trained resolver, a trained parser, or one of each with the same encoder.",
        ),
    ],
    folder: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="A new folder.")],
    int8: Annotated[
        bool, Option("--int8", help="Run the encoder in int8. Check the result on dev.")
    ] = False,
) -> None:
    """Export trained models, to run without torch.

    The new folder holds the encoder too. Use it as fast:model=FOLDER, or with --parser.

    \b
    Example:
      harness export model my-parser -o exported
    """

    neural.require("exporting a model", also="onnx")
    # Imported here, since it needs the optional torch.
    from resolvers.fast import exporting

    with stdout_to_stderr(), new_folder(folder) as draft:
        kinds = exporting.export(models, draft, int8)
    uses = {"learned": f"fast:model={folder}", "parser": f"--parser {folder}"}
    print(
        printable(f"Exported. Use it as {' or '.join(map(uses.__getitem__, kinds))}"),
        file=sys.stderr,
    )
