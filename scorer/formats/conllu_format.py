from .writing import as_conllu  # noqa: F401  # TEMP-ALIAS
