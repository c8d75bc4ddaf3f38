"""Replaces a text's pronouns with names, wherever that leaves sound English."""
