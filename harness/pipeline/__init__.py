"""Running systems over documents, for `resolve` and for every command that evaluates.

`pipeline` cuts the input into batches, and `executors` hands them to workers. There, `inputs` reads
and parses each document, `strip_gold` removes its annotation, and `inference` calls the resolvers,
through the `cache` if there is one.
"""
