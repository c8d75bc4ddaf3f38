"""Outputs are set side by side only if they have the same words."""

import json

from ...support import assert_refused, run


def test_files_that_split_a_keys_text_differently_are_refused(write):
    def tokenised(name, words):
        record = {"doc_key": "a", "sentences": [words.split()], "clusters": [[[0, 0], [2, 2]]]}
        return write(f"{name}.jsonlines", json.dumps(record))

    write("a.txt", "Ada says she can't\n")
    key = write("a.ann", "T1\tMention 0 3\tAda\nT2\tMention 9 12\tshe\n*\tCoref T1 T2\n")
    split, same = (tokenised(name, "Ada says she ca n't") for name in ("split", "same"))
    whole = tokenised("whole", "Ada says she can't")
    command = "report", "--corpus", key, "--match", "exact", "-o", key.parent / "report.html"
    assert run(*command, split, same).returncode == 0
    assert_refused(run(*command, split, whole), "different words")
