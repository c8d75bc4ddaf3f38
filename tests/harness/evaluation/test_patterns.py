"""When a star in a system's spec is a wildcard."""

from harness.evaluation.system_specs import parse_specs

RESOLVER = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Options:
    model: str = ""

def load(options):
    return print
"""


def test_a_star_in_a_resolvers_option_is_a_wildcard_only_with_a_label(write, tmp_path):
    spec = f"{write('mine.py', RESOLVER)}:model={tmp_path}/seed*"
    write("seed1", ""), write("seed2", "")
    plain, labelled = parse_specs([spec, f"mine={spec}"], ["corpus"])
    assert (len(plain.systems), plain.run_names) == (1, ())
    assert (len(labelled.systems), labelled.run_names) == (2, ["1", "2"])
