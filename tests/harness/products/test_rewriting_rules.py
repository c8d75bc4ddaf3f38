"""The rewriter's rules, on the built-in parser's trees and with links that are given."""

import re
from pathlib import Path

import pytest

import harness
from resolvers import Mention, Resolution, neural
from scorer.document import derived_head
from tests.support import cases_in, unavailable

# [Brackets] mark the mentions of one entity, and {braces} those of another. After a bar is what
# the pronoun becomes. One without a bar must stay, although it is linked.
CASES = {
    "groups": [
        "[{Omar} and {his|Omar's} son] run a farm. [They|Omar and Omar's son] sell eggs.",
        "[The baker and Nils] argued. We could hear [them|the baker and Nils] outside.",
        "[Ines, Paul and Yara] met. [Their|Ines, Paul and Yara's] soup was cold.",
        "[A cat and a dog] came in. [They|The cat and the dog] were wet.",
        "[Ines and the cook] met. [Their] soup was cold.",
        "[Tea or coffee] is served. [They] are free.",
        "[Ines and Paul] met. [She] was late.",
    ],
    "contractions": [
        "[Greta] is away. [She's|Greta has] gone to Rome, and [she'll|Greta will] call.",
        "[Boris] is tired. [He’s|Boris is] sleeping, and [he’d|Boris would] rather stay.",
        "[The guests] left. [They'd|The guests had] eaten, and [they're|the guests are] full.",
        "[The cake] is here. [It's|The cake is] very sweet.",
        "[Ivo] is rich. [He's|Ivo has] got a yacht, and [he'd|Ivo had] better sell.",
    ],
    "number": [
        "[A customer] called. [They] were angry about [their] bill.",
        "[The council] met. [They] have approved the plan.",
        "[The women] met. [Their|The women's] plan was good.",
        "[The United States] objected. [It|The United States] wants a vote.",
    ],
    "quantifiers": [
        "[Every pupil] brought [her] lunch.",
        "[Few voters] said that [they] trusted [their] mayor.",
        "[Anyone] can leave if [he] wishes.",
        "[Each of the boys] took [his] coat.",
        "[Which girl] lost [her] scarf?",
        "[Not a single guest] left [his] name and [his] coat.",
        "[Neither twin] likes [her] room.",
        "[Most cats] lick [their] paws.",
        "[One of the men] lost [his] hat.",
        "[A lot of people] lost [their] jobs.",
        "Hardly [any student] finished [his] essay.",
    ],
    "dummies and events": [
        "[The road] was closed. [It] was raining, and [it] was hard to see.",
        "[The train] stopped. [It] took an hour to reach the town.",
        "[A vase] broke. [It] was the cat that jumped.",
        "[The bell] rang. [It] was half past six. [It] was getting late.",
        "[The door] opened. [It] turned out that nobody was there.",
        "Jon crashed [the car]. He regrets [it].",
        "The firm closed [the plant]. [It] happened in May, and [it] surprised us.",
        "[The dam burst]. We saw [it].",
        "[The plan] failed. I find [it] odd that nobody cared.",
    ],
    "names said of themselves": [
        "[A man] came in. [He] was [Doctor Weiss].",
        "We met [a girl]. [Her] name is [Lucia].",
        "We have [a dog]. We call [him] [Rex].",
        "[A boy] sang. [He] is known as [Pip].",
        "[Tom] sang. [He|Tom] is [a doctor].",
        "[She] sang. [She] is [a doctor].",
    ],
    "indefinites": [
        "Piet bought [an old tractor]. [It|The old tractor] broke down.",
        "[Some hikers] came down. [They|The hikers] looked tired.",
        "[Two nurses] arrived. [They|The two nurses] took notes.",
        "Eva picked [apples]. We ate [them|the apples].",
        "[Dogs] bark. [They|Dogs] also bite.",
        "Eva drives [a Volvo]. [It|The Volvo] is green.",
    ],
    "a longer name that comes later": [
        "[Bergen] is wet. [It|Bergen] is old. We saw [Bergen Harbour].",
        "[The Danish Red Cross] came. [The Red Cross] left. [It|The Danish Red Cross] was busy.",
        "[Lund] spoke. [She|Karin Lund] was brief. We thanked [Karin Lund].",
    ],
    "letter case": [
        "[iRobot] makes vacuums. [It|iRobot] employs engineers.",
        "[The museum] is old. Pupils visit [it|the museum].",
        "We met [de Gaulle]. Later [he|de Gaulle] left.",
        "[NASA] paid. We thanked [its|NASA's] staff.",
        "[Apollo 11] landed. We watched [its|Apollo 11's] crew.",
    ],
    "speakers": [
        '"[{My} brother] is late," said {Anna}. [He|Anna\'s brother] had missed the bus.',
        '"[My cousin] is late," said Anna. [He] had missed the bus.',
        '"[Our car] is broken," said Mia. [It] had stalled twice.',
        '"[My brother] is late. [He|My brother] missed the bus," said Anna.',
        '[My aunt] was late. "[She] missed the bus," said Tom.',
    ],
    "possessives": [
        "[Nora] found a pen. The blue one was [hers|Nora's].",
        "[Emil] waved. A friend of [his|Emil's] waved back.",
        "[The girls] won. The cup is [theirs|the girls'].",
        "[The key to the door] broke. [Its] teeth were worn.",
        "[Vera] lives on [her] own.",
    ],
    "fixed phrases": [
        "[The players] came out. [They] all waved, and both of [them|the players] smiled.",
        "[Lars] is ready, isn't [he]?",
        "[The tenant] signed. [He] or [she] must pay.",
        "[Queen Ada] came. [Her] Majesty sat down.",
        '[Ada] uses the word "[she]" a lot.',
    ],
}
MARK = re.compile(r"[\[{]|(?:\|([^\]}]*))?[\]}]")
CONTRACTION = re.compile(r"['’](s|d|ll|re|ve)$")


def read_case(case):
    """Return the text, what it should become, and each entity's spans of characters."""
    text, expected, opened, spans, at = "", "", [], {"]": [], "}": []}, 0
    for mark in MARK.finditer(case):
        plain, at = case[at : mark.start()], mark.end()
        text, expected = text + plain, expected + (mark[1] or plain)
        if mark[0] in "[{":
            opened.append(len(text))
        else:
            spans[mark[0][-1]].append((opened.pop(), len(CONTRACTION.sub("", text))))
    return text + case[at:], expected + case[at:], [found for found in spans.values() if found]


@pytest.fixture(scope="module", autouse=True)
def _needs_the_parser():
    if not neural.is_installed():
        unavailable("the extra 'neural' is not installed")


@pytest.mark.parametrize("kind", CASES)
def test_a_kind(kind):
    texts, expected, spans = zip(*map(read_case, CASES[kind]), strict=True)

    def given(document, mentions):
        found = Resolution.from_characters(document, spans[texts.index(document.text)]).entities
        headed = [[Mention(m.nodes, derived_head(m.nodes, document)) for m in e] for e in found]
        return Resolution(headed)

    given.NEEDS = {"trees"}
    assert [result.rewritten() for result in harness.load(given).pipe(texts)] == list(expected)


def test_learned_from_start_to_end():
    cases = cases_in(Path(__file__).with_name("rewrites.jsonl"))
    results = harness.load("learned").pipe(case["text"] for case in cases)
    wrong = [
        result.rewritten()
        for case, result in zip(cases, results, strict=True)
        if result.rewritten() not in (case["expected"], *case.get("also", ()))
    ]
    assert len(cases) == 15 and len(wrong) <= 2, wrong
