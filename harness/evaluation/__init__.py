"""Score systems against a key: comparisons, breakdowns, stored runs and baselines."""
