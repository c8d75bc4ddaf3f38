"""Quoted speech: where it is, who says it, and to whom."""
