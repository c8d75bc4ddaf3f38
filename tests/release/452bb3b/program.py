"""Join capitalised words that are spelled alike, and keep each line that is received."""

import json, re, sys

for line in sys.stdin:
    with open("received.jsonl", "a", encoding="utf-8") as log:
        log.write(line)
    document = json.loads(line)
    entities = {}
    for word in re.finditer(r"\w{3,}", document["text"]):
        if word[0].istitle():
            entities.setdefault(word[0], []).append(word.span())
    print(json.dumps({"id": document["id"], "characters": list(entities.values())}), flush=True)
