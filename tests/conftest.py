import pytest
from hypothesis import Phase, settings

from tests.support import SAMPLE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
# Shrinking a failure can take minutes. `--hypothesis-profile quick` reports the first one found.
settings.register_profile("quick", settings.get_profile("seeded"), phases=[Phase.generate])
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    """Save text under a name in the test's own folder, byte for byte."""

    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.fixture(scope="session")
def sample_text():
    return SAMPLE.read_text(encoding="utf-8")


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("passed", [])
    ratios = [
        text for report in reports for name, text in report.user_properties if name == "ratio"
    ]
    if ratios:
        terminalreporter.section("ratios within this run")
        for line in ratios:
            terminalreporter.line(line)
