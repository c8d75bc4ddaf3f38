"""What each of a resolver's passes, rules and options is worth."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from resolvers._discovery import blamed_on
from resolvers.english.features import PRONOUNS, THIRD_PERSON
from scorer import Result
from scorer.key import Key
from scorer.result import DocumentScore

from ..evaluation import Evaluation, Trial
from ..running import Output
from ..systems import Resolver
from ..tables.model import Column, Sheet, Table
from ..tables.scores import TITLES
from .judging import Judge

# By group ("rule", "form" or "unlinked"), name, and verdict.
_Tally = Counter[tuple[str, str, bool | None]]
_LINK_COLUMNS = (
    Column("links", "links", "count"),
    Column("right", "right", "count"),
    Column("precision", "precision"),
)


class _Plan(NamedTuple):
    """The variants to run. Equal ones, such as the last cumulative step and the base, run once."""

    base: Resolver
    # Each pass, and whether it is on.
    passes: Mapping[str, bool]
    ablations: Mapping[str, Resolver]

    def only(self, on: Sequence[str]) -> Resolver:
        changes = {name: name in on for name, is_on in self.passes.items() if is_on != (name in on)}
        return self.base.with_options(changes)

    @property
    def enabled(self) -> list[str]:
        return [name for name, is_on in self.passes.items() if is_on]

    @property
    def everything(self) -> Resolver:
        return self.only(list(self.passes))

    def switched(self, name: str) -> Resolver:
        return self.base.with_options({name: not self.passes[name]})

    def variants(self) -> list[Resolver]:
        steps = (self.only(self.enabled[:count]) for count in range(len(self.enabled)))
        switched = map(self.switched, self.passes)
        every = self.base, self.everything, *steps, *switched, *self.ablations.values()
        return list(dict.fromkeys(every))


def _plan(resolver: Resolver) -> _Plan:
    module, options = resolver.module, resolver.built_options()
    with blamed_on(resolver.name, "to name its PASSES and ABLATIONS"):
        passes = {name: bool(getattr(options, name)) for name in getattr(module, "PASSES", ())}
        named = {name: dict(change) for name, change in getattr(module, "ABLATIONS", {}).items()}
    return _Plan(resolver, passes, {name: resolver.with_options(to) for name, to in named.items()})


def _tally(key: Key, output: Output) -> _Tally:
    judge, tally = Judge(key, output), _Tally()
    for link in output.every_link:
        tally["rule", link.rule, judge.is_right(link)] += 1
    for mention in chain(*output.entities):
        if mention not in output.links:
            tally["unlinked", "", judge.had_antecedent(mention)] += 1
        elif not mention.nodes[1:]:
            form = output.response.text_of(mention).lower()
            if form in PRONOUNS:
                tally["form", form, judge.is_right(output.links[mention])] += 1
    return tally


def _examine(
    variants: Sequence[Resolver], judged: Sequence[Resolver], trial: Trial
) -> list[tuple[DocumentScore, _Tally]]:
    runs = ((variant, *trial.run(variant)) for variant in variants)
    return [
        (key.score(output.response), _tally(key, output) if variant in judged else _Tally())
        for variant, key, output in runs
    ]


def ablation_sheet(evaluation: Evaluation, resolver: Resolver, metrics: Sequence[str]) -> Sheet:
    plan = _plan(resolver)
    variants = plan.variants()
    documents = evaluation.each(partial(_examine, variants, (resolver, plan.everything)))
    results, tallies = {}, {}
    for variant, own in zip(variants, zip(*documents, strict=True), strict=True):
        results[variant] = evaluation.result([score for score, _ in own])
        tallies[variant] = sum((tally for _, tally in own), _Tally())
    base, tally = results[resolver], tallies[resolver]
    tables = [_passes(plan, results, tallies[plan.everything]) if plan.passes else _rules(tally)]
    tables += [_pronouns(tally), _unlinked(tally), _ablations(plan, results, metrics)]
    notes = ["A link is right if both of its ends match mentions of one key entity."]
    if plan.passes:
        notes.append(
            "A pass's links are counted with every pass on. Gain is from adding it to those "
            "above it; change is from switching it alone."
        )
    return Sheet(tables, base.signature, notes, base.warnings)


def _links(tally: _Tally, group: str, names: Sequence[str]) -> tuple[int, int | None, float | None]:
    right, wrong, hidden = (
        sum(tally[group, name, verdict] for name in names) for verdict in (True, False, None)
    )
    judged = right + wrong
    return judged + hidden, right if judged else None, right / judged if judged else None


def _passes(plan: _Plan, results: Mapping[Resolver, Result], tally: _Tally) -> Table:
    def conll(variant: Resolver) -> float:
        return results[variant].metrics["conll"].f1

    rows = []
    for name, is_on in plan.passes.items():
        so_far = gain = None
        if is_on:
            before = plan.enabled[: plan.enabled.index(name)]
            so_far = conll(plan.only([*before, name]))
            gain = so_far - conll(plan.only(before))
        change = conll(plan.switched(name)) - conll(plan.base)
        state = "on" if is_on else "off"
        rows.append([name, state, *_links(tally, "rule", [name]), so_far, gain, change])
    columns = [
        *(Column("pass", "pass", "text"), Column("state", "state", "text"), *_LINK_COLUMNS),
        Column("cumulative", "CoNLL\nso far"),
        Column("gain", "gain", "difference"),
        Column("change_if_switched", "change if\nswitched", "difference"),
    ]
    return Table("passes", columns, rows, "Passes")


def _rules(tally: _Tally) -> Table:
    names = sorted({name for group, name, _ in tally if group == "rule"})
    rows = [[name, *_links(tally, "rule", [name])] for name in names]
    return Table("rules", [Column("rule", "rule", "text"), *_LINK_COLUMNS], rows, "Rules")


def _pronouns(tally: _Tally) -> Table:
    groups = {form: [form] for form in PRONOUNS}
    for family in THIRD_PERSON:
        groups[f"all of {family}"] = [form for form in PRONOUNS if PRONOUNS[form].family == family]
    groups["all third person"] = [f for f in PRONOUNS if PRONOUNS[f].family in THIRD_PERSON]
    rows = [[name, *_links(tally, "form", forms)] for name, forms in groups.items()]
    columns = [Column("pronoun", "pronoun", "text"), *_LINK_COLUMNS]
    return Table("pronouns", columns, [row for row in rows if row[1]], "Pronouns")


def _unlinked(tally: _Tally) -> Table:
    missed = tally["unlinked", "", True]
    columns = [
        Column("unlinked", "mentions", "count"),
        Column("had_antecedent", "with an antecedent in the key", "count"),
    ]
    return Table("unlinked", columns, [[missed + tally["unlinked", "", False], missed]], "Unlinked")


def _ablations(plan: _Plan, results: Mapping[Resolver, Result], chosen: Sequence[str]) -> Table:
    metrics = chosen or ("conll", "pairwise")
    columns = [Column("ablation", "ablation", "text")]
    for name in metrics:
        columns += [Column(f"{name}_f1", TITLES[name]), Column(f"{name}_change", "Δ", "difference")]
    rows = []
    for title, variant in {plan.base.name: plan.base, **plan.ablations}.items():
        row: list[object] = [title]
        for name in metrics:
            own, base = (results[one].metrics[name].f1 for one in (variant, plan.base))
            row += [own, None if variant is plan.base else own - base]
        rows.append(row)
    return Table("ablations", columns, rows, "Ablations")
