"""Results as tables: one model, and a thin renderer for each output format."""
