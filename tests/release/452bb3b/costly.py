"""Join mentions of the same words, and leave a file behind when it is called."""


def resolve(document, mentions):
    open("called", "w").close()
    entities = {}
    for mention in mentions:
        entities.setdefault(document.head_of(mention).lemma, []).append(mention)
    return __import__("resolvers").Resolution(list(entities.values()))
