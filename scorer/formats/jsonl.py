from .jsonl_writer import line_of, record_of  # noqa: F401  # TEMP-ALIAS
