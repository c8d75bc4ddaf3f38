from harness.products.cast import CastEntry as Profile  # noqa: F401  # TEMP-ALIAS
from harness.products.cast import cast_of as profiles  # noqa: F401  # TEMP-ALIAS
