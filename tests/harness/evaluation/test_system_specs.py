import pytest

from harness.evaluation.system_specs import parse_specs
from scorer import InputError


def paths(system, folder):
    return [[entry.path.removeprefix(f"{folder}/") for entry in run] for run in system.systems]


def test_runs_are_named_by_their_stars_and_sorted_by_number(write, tmp_path):
    for name in "s10/a", "s10/b", "s2/a", "s2/b":
        write(f"{name}.conllu", "")
    for pattern in "s*/{corpus}.conllu", "s*":
        (system,) = parse_specs([f"mine={tmp_path}/{pattern}"], ["a", "b"])
        assert (system.name, system.run_names) == ("mine", ["2", "10"])
        assert paths(system, tmp_path)[1] == ["s10/a.conllu", "s10/b.conllu"]


def test_a_folder_stands_for_itself_unless_it_has_an_entry_for_the_corpus(write, tmp_path):
    write("out/a/1.conllu", "")
    for corpus, path in ("a", "out/a"), ("b", "out"):
        assert paths(*parse_specs([tmp_path / "out"], [corpus]), tmp_path) == [[path]]
    write("out/a.conllu", "")
    with pytest.raises(InputError, match="is for a too"):
        parse_specs([tmp_path / "out"], ["a"])
