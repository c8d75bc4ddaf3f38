"""A long text's vectors stay in a file, and give the same results as in memory."""

import numpy as np
import pytest

from resolvers.progress import reported_to
from scorer import InputError
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.resolvers.neural.tiny import LAYERS, tiny_encoder

TEXT = "Ida rows the boat home.\n" * 80
# Out of order, overlapping and repeated, with one piece and with several.
SPANS = [(1500, 1503), (0, 1), (4, 8), (6, 17), (0, 1), (1918, 1919)]


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    from resolvers.neural.pretrained import describe

    return describe(str(tiny_encoder(tmp_path_factory.mktemp("tiny"))), LAYERS)


@pytest.fixture
def encode(spec, monkeypatch):
    from resolvers.neural.torch_encoder import TorchEncoder

    monkeypatch.delenv("HARNESS_VECTORS", raising=False)
    return lambda store=None: TorchEncoder(spec).encode([TEXT], store)[0]


def count_as_long(monkeypatch):
    monkeypatch.setattr("resolvers.neural.vectors.MAX_PIECES_IN_MEMORY", 100)


def test_a_file_gives_what_memory_does_and_the_store_is_safetensors(encode, monkeypatch, tmp_path):
    from safetensors.numpy import load, save

    from resolvers.neural.vectors import VectorFile

    in_memory = encode()
    count_as_long(monkeypatch)
    spooled = encode(tmp_path)
    (path,) = tmp_path.iterdir()
    assert np.array_equal(load(path.read_bytes())["vectors"], in_memory.vectors)
    # As the first releases wrote it.
    path.write_bytes(save(in_memory._asdict()))
    monkeypatch.setattr("resolvers.neural.pretrained.load", None)
    for encoded in spooled, encode(tmp_path):
        assert isinstance(encoded.vectors, VectorFile)
        assert np.array_equal(encoded.pool(SPANS), in_memory.pool(SPANS))


def test_a_stored_file_that_was_cut_short_is_made_again(encode, monkeypatch, tmp_path):
    count_as_long(monkeypatch)
    expected = encode(tmp_path).pool(SPANS)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-100])
    assert np.array_equal(encode(tmp_path).pool(SPANS), expected)


def test_no_room_for_the_file_gets_the_remedy(encode, monkeypatch, tmp_path):
    count_as_long(monkeypatch)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(InputError, match="Set TMPDIR"):
        encode()


def test_the_transformer_is_unloaded_after_a_book_and_comes_back(spec, monkeypatch):
    from resolvers.neural import encoder, torch_encoder

    monkeypatch.delenv("HARNESS_VECTORS", raising=False)
    monkeypatch.setattr(encoder, "_PIECES_BEFORE_UNLOADING", 100)
    shared = torch_encoder.TorchEncoder(spec)
    shared.encode([TEXT])
    assert "transformer" not in vars(shared)
    assert len(shared.encode(["Ida"])[0].starts) == 4
    assert "transformer" in vars(shared)


def test_encoding_reports_its_progress(encode):
    reports = []
    with reported_to(lambda *report: reports.append(report)):
        encode()
    assert reports == [("encoding", done, 4) for done in range(5)]
