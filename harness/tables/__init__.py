"""Each command's results as tables, and a renderer for each output format."""
