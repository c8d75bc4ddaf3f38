from .attributes import AttributeGuesser as Agreement  # noqa: F401  # TEMP-ALIAS: delete the file
