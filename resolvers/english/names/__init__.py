"""Proper names: their parts, which of them name the same bearer, and which never can."""
