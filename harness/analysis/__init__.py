"""Instruments that show where a system's figures come from."""
