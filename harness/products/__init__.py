"""What a reader gets from entities: their names, the cast, and rewritten text."""
