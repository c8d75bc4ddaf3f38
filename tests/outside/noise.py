from tests.noise import garbled, tagged  # noqa: F401  # TEMP-ALIAS: delete this file
