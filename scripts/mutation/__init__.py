"""The parts of `mutation_test.py`."""
