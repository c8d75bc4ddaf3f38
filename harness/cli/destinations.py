"""Where a command writes: to one file, or with `-o FOLDER/` to a file for each input file."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from scorer import InputError
from scorer.files import names_folder
from scorer.formats.folders import is_folder
from scorer.formats.lines import STDIN, FilePath, display_name
from scorer.formats.names import stem, unpacked_name
from scorer.guard import note_input
from scorer.problems import Place

# The formats that are only for reading, with their extensions. A shared one means the first.
PRODUCTS = {
    "html": (".html", ".htm"),
    "csv": (".csv",),
    "quotations": (".csv",),
    "graphml": (".graphml",),
    "text": (".txt",),
}


def product_by_name(path: str) -> str | None:
    """Return the product that a file's extension names, if any."""
    suffix = Path(unpacked_name(path)).suffix.lower()
    return next((name for name, extensions in PRODUCTS.items() if suffix in extensions), None)


def is_output_folder(output: str | None) -> bool:
    """Return whether `-o` names a folder: one that exists, or any name with a final slash."""
    return output not in (None, "", STDIN) and names_folder(output or "")


def outputs_in(
    folder: str,
    inputs: Sequence[FilePath],
    files_in: Callable[[FilePath], Sequence[FilePath]],
    extension_for: Callable[[FilePath], str],
) -> dict[str, Path]:
    """Return each input file's output in `folder`, by the file's name in messages.

    Args:
        folder: The value of `-o`.
        inputs: Files and folders. A folder's subfolders are repeated in the output.
        files_in: Lists the files of an input folder.
        extension_for: Gives the output's extension for an input file.
    """
    sources: dict[Path, FilePath] = {}
    for file, subfolder in _files(inputs, files_in):
        # An early output must not replace a file that is still to be read.
        note_input(file)
        output = Path(folder, subfolder, stem(file) + extension_for(file))
        if output in sources:
            cause = f"both {sources[output]} and {file} would be written here. Rename one of them."
            raise InputError(cause, Place(str(output)))
        sources[output] = file
    return {display_name(file): output for output, file in sources.items()}


def _files(
    inputs: Sequence[FilePath], files_in: Callable[[FilePath], Sequence[FilePath]]
) -> Iterator[tuple[FilePath, Path]]:
    """Yield each file with its subfolder."""
    for path in inputs:
        if not is_folder(path):
            yield path, Path()
            continue
        for file in files_in(path):
            parent = Path(file).parent
            yield file, parent.relative_to(path) if parent.is_relative_to(path) else Path()
