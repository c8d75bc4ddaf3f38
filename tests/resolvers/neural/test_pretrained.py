"""Finding, checking and running encoders: from folders, and from a mock of the hub."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from scorer import InputError
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.resolvers.neural.tiny import LAYERS, WIDTH, tiny_encoder

NAME, COMMIT = "some/tiny", "c" * 40


@pytest.fixture(autouse=True)
def no_store(monkeypatch):
    monkeypatch.delenv("HARNESS_VECTORS", raising=False)
    monkeypatch.delenv("HARNESS_ENCODERS", raising=False)


@pytest.fixture
def folder(tmp_path):
    return tiny_encoder(tmp_path / "copies" / "tiny")


@pytest.fixture
def requests(folder, tmp_path, monkeypatch):
    """Serve `folder` as the hub's NAME, with an empty cache. Yield the paths that are asked for."""
    from huggingface_hub import constants

    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            file = folder / self.path.rpartition("/")[2]
            is_known = self.path.startswith(f"/{NAME}/resolve/")
            content = file.read_bytes() if is_known and file.is_file() else b""
            self.send_response(200 if content else 404)
            # Some mirrors leave out the code.
            if not content and file.name != "added_tokens.json":
                self.send_header("X-Error-Code", "EntryNotFound" if is_known else "RepoNotFound")
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield asked
        server.shutdown()


def described(name):
    from resolvers.neural.pretrained import describe

    return describe(str(name), LAYERS)


def vectors(spec, text="Ida rows."):
    from resolvers.neural.torch_encoder import TorchEncoder

    return TorchEncoder(spec).encode([text])[0].vectors


def test_a_cached_encoder_asks_the_hub_nothing(requests, folder):
    spec = described(NAME)
    assert spec.revision == COMMIT
    requests.clear()
    assert described(NAME) == spec
    assert np.array_equal(vectors(spec), vectors(described(folder)))
    assert requests == []


def test_training_offline_finds_the_commit_that_resolving_fetched(requests, folder, monkeypatch):
    spec = described(folder)._replace(name=NAME, revision=COMMIT)
    vectors(spec)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert described(NAME) == spec
    with pytest.raises(InputError, match=r"could not be loaded.*HARNESS_ENCODERS"):
        described("some/other")


def test_an_interrupted_download_of_shards_is_completed(requests, folder, tmp_path):
    from transformers import AutoModel

    expected = vectors(described(folder)).copy()
    AutoModel.from_pretrained(folder).save_pretrained(tmp_path / "shards", max_shard_size="30KB")
    (folder / "model.safetensors").unlink()
    shutil.copytree(tmp_path / "shards", folder, dirs_exist_ok=True)
    spec = described(NAME)
    next((tmp_path / "cache").glob("*/snapshots/*/model-00002-*")).unlink()
    assert np.array_equal(vectors(spec), expected)


def test_an_unknown_name_gets_the_remedy(requests):
    with pytest.raises(InputError, match=r"'some/other' could not be loaded.*Check its name"):
        described("some/other")


def test_pickled_weights_are_refused_and_not_fetched(requests, folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    for name in NAME, folder:
        with pytest.raises(InputError, match=r"lacks model\.safetensors.*\.bin.*save_pretrained"):
            described(name)
    assert not any(path.endswith(".bin") for path in requests)


def rename_weights(folder):
    from safetensors.torch import load, save_file

    path = folder / "model.safetensors"
    save_file({f"other.{name}": w for name, w in load(path.read_bytes()).items()}, path)


def widen(folder):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"intermediate_size": 64}))


def swap_tokenizer(folder):
    larger = tiny_encoder(folder.parent / "larger", words=["Ida", "rows"])
    shutil.copy(larger / "tokenizer.json", folder)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "lacks the tokenizer's files"),
        (lambda folder: (folder / "config.json").unlink(), r"lacks config\.json"),
        (lambda folder: (folder / "model.safetensors").write_text("lfs"), "Check its files in"),
        (rename_weights, "missing or of another shape, such as embeddings"),
        (widen, "missing or of another shape, such as encoder"),
        (swap_tokenizer, "has a tokenizer of 194 pieces, and weights for 192"),
        (lambda folder: tiny_encoder(folder, seed=1), "not the one that the model was trained on"),
    ],
)
def test_a_faulty_copy_is_refused_with_the_cause(requests, folder, monkeypatch, damage, cause):
    from resolvers.neural import pretrained

    spec = described(folder)._replace(name=NAME, revision=COMMIT)
    monkeypatch.setenv("HARNESS_ENCODERS", str(folder.parent))
    sample = pretrained._hash_of_sample(pretrained.load(spec).model)
    monkeypatch.setitem(pretrained._SAMPLE_HASHES, (COMMIT, LAYERS), sample)
    vectors(spec)
    damage(folder)
    with pytest.raises(InputError, match=cause):
        vectors(spec)
    assert requests == []


def test_a_true_copy_of_the_shipped_encoder_is_accepted(tmp_path, monkeypatch):
    from resolvers.neural import SHIPPED, hub, model_folder, pretrained
    from resolvers.neural.model_card import Card

    with model_folder.reading(SHIPPED / "gum", "learned", Card) as stored:
        spec = stored.encoder
    assert (spec.revision, spec.layers[-1]) in pretrained._SAMPLE_HASHES
    (tmp_path / "roberta-base").symlink_to(hub.snapshot(spec.name, spec.revision))
    monkeypatch.setenv("HARNESS_ENCODERS", str(tmp_path))
    assert pretrained.load(spec).vocabulary.max_length == 512


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "bert", "max_position_embeddings": 30},
        {"kind": "roberta", "max_position_embeddings": 34},
        {"kind": "t5", "special": {"unk_token": "<unk>", "eos_token": "</s>"}},
    ],
)
def test_encoders_with_few_positions_or_other_special_tokens_run(tmp_path, settings):
    spec = described(tiny_encoder(tmp_path, **settings))
    for length in 25, 27, 29, 31, 600:
        found = vectors(spec, "a " * length)
        assert found.shape == (length + 1, LAYERS, WIDTH) and np.isfinite(found).all()


def test_a_tokenizers_own_limit_and_padding_change_no_text(folder):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path := str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(8), tokenizer.enable_padding(length=8), tokenizer.save(path)
    spec = described(folder)
    assert [len(vectors(spec, text)) for text in ("a " * 100, "a", "</s>")] == [101, 2, 5]


def test_a_tokenizer_without_any_end_token_is_refused(tmp_path):
    spec = described(tiny_encoder(tmp_path, special={"unk_token": "<unk>"}))
    with pytest.raises(InputError, match="no separator or end token"):
        vectors(spec)


@pytest.fixture
def devices(monkeypatch):
    """The module `devices`, on a machine with Apple's GPU."""
    from resolvers.neural import devices

    monkeypatch.delenv("HARNESS_DEVICE", raising=False)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    devices.encoder_device.cache_clear()
    yield devices
    devices.encoder_device.cache_clear()


def test_only_the_encoder_goes_to_mps(devices):
    assert devices.encoder_device().type == "mps"
    assert devices.tensor([0.5]).device.type == "cpu"


def test_the_user_can_choose_a_device_that_exists(devices, monkeypatch):
    monkeypatch.setenv("HARNESS_DEVICE", "cuda")
    with pytest.raises(InputError, match="HARNESS_DEVICE is 'cuda', but torch finds only mps, cpu"):
        devices.encoder_device()
    monkeypatch.setenv("HARNESS_DEVICE", "cpu")
    assert devices.encoder_device().type == "cpu"
