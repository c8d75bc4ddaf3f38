"""Making use of an annotated text that a language model has not copied faithfully."""
