"""Test sets of pronouns, each reported in its own paper's figures."""
