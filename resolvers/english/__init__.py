"""What the English resolvers share: mention detection, tree helpers, features and the lexicon."""
