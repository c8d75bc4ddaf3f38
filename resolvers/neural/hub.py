"""Finding an encoder's files. The Hugging Face hub is asked only if they are nowhere on disk.

transformers is then given a folder. Given a name, it calls the hub even for a cached model, and
some of those calls have no time limit.
"""

import json
import os
from http import HTTPStatus
from pathlib import Path

FOLDER_VARIABLE = "HARNESS_ENCODERS"
WEIGHTS = "model.safetensors"
_CONFIG, _SHARD_INDEX = "config.json", "model.safetensors.index.json"
# A tokenizer needs one of these. Without any, transformers silently makes an empty one.
_VOCABULARIES = (
    *("tokenizer.json", "vocab.txt", "vocab.json"),
    *("spiece.model", "spm.model", "sentencepiece.bpe.model", "tokenizer.model"),
)
_TOKENIZER_SETTINGS = (
    *("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "merges.txt"),
)


def local_folder(name: str) -> Path | None:
    """Return the user's copy of the encoder, or the folder that `name` is."""
    copies = os.environ.get(FOLDER_VARIABLE)
    places = [Path(copies, Path(name).name)] if copies else []
    return next((place for place in (*places, Path(name)) if place.is_dir()), None)


def missing_files(folder: Path) -> list[str]:
    """Describe each file that an encoder needs and the folder lacks."""
    missing = [name for name in (_CONFIG, *_weight_files(folder)) if not (folder / name).is_file()]
    if not any((folder / name).is_file() for name in _VOCABULARIES):
        missing.append(f"the tokenizer's files, such as {_VOCABULARIES[0]}")
    return missing


def _lacks_weights(folder: Path) -> bool:
    return not any((folder / name).is_file() for name in (WEIGHTS, _SHARD_INDEX))


def _weight_files(folder: Path) -> list[str]:
    if (folder / WEIGHTS).is_file() or _lacks_weights(folder):
        return [WEIGHTS]
    return sorted(set(json.loads((folder / _SHARD_INDEX).read_bytes())["weight_map"].values()))


def snapshot(name: str, revision: str | None) -> Path:
    """Return the folder of a commit in the hub's cache. It is named after the commit.

    Without a revision, this is the cached main branch, the commit cached last, or else the hub's
    main branch.
    """
    cached = (folder for folder in _cached_snapshots(name, revision) if not missing_files(folder))
    return next(cached, None) or _download(name, revision)


def _cached_snapshots(name: str, revision: str | None) -> list[Path]:
    from huggingface_hub import constants, try_to_load_from_cache
    from huggingface_hub.file_download import repo_folder_name

    config = try_to_load_from_cache(name, _CONFIG, revision=revision)
    folders = [Path(config).parent] if isinstance(config, str) else []
    if revision:
        return folders
    # A download by commit, as for a shipped model, does not record the main branch.
    repository = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"))
    return folders + sorted(repository.glob("snapshots/*"), key=os.path.getmtime, reverse=True)


def _download(name: str, revision: str | None) -> Path:
    """Fetch files one by one, since each such request has a time limit and a listing has none."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    folder = Path(hf_hub_download(name, _CONFIG, revision=revision)).parent

    def fetch(*files: str) -> None:
        for file in files:
            try:
                hf_hub_download(name, file, revision=folder.name)
            except EntryNotFoundError as error:
                # A mirror's 404 may lack the hub's error code, and is then only the cause.
                answer = error if isinstance(error, HfHubHTTPError) else error.__cause__
                status = isinstance(answer, HfHubHTTPError) and answer.response.status_code
                if status != HTTPStatus.NOT_FOUND:
                    raise

    # The weights come last, so that an interrupted download does not look complete.
    fetch(*_TOKENIZER_SETTINGS, *_VOCABULARIES, WEIGHTS)
    if _lacks_weights(folder):
        fetch(_SHARD_INDEX)
    if not _lacks_weights(folder):
        fetch(*_weight_files(folder))
    return folder
