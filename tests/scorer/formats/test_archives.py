"""A zip, where only text can be read."""

import zipfile

from ...support import SAMPLE, assert_refused, run


def test_a_zip_is_named_as_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(SAMPLE, "sample.conllu")
    assert_refused(run("score", SAMPLE, tmp_path / "export.zip"), "export.zip", "Unpack it")
