# TEMP-ALIAS: this whole module.
# ruff: noqa
from .errors import ResolverError as ResolverError, resolver_error, resolver_errors

blame, blamed_on = resolver_error, resolver_errors
