"""Analyses of systems and corpora: errors, ablations, explanations, agreement and statistics."""
