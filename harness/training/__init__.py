"""Training: corpora as examples, and the calls to a resolver's or the parser's `train`."""
