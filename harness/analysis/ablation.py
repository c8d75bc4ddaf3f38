"""What each of a resolver's passes, rules and options is worth."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from resolvers.english.features import PRONOUNS, THIRD_PERSON
from scorer import Result
from scorer.result import DocumentScore

from ..evaluation.aligned_output import AlignedOutput, align_output
from ..evaluation.evaluator import Evaluator
from ..evaluation.link_checker import LinkChecker
from ..pipeline.inputs import PreparedDocument
from ..plugins.errors import resolver_errors
from ..plugins.resolver import Resolver

# By group ("rule", "form", "probability" or "unlinked"), name, and verdict.
_Tally = Counter[tuple[str, str, bool | None]]
# The least probability of each band of links.
_BANDS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.0)


class Links(NamedTuple):
    links: int
    # None if no link could be judged, since an end of each is not output.
    right: int | None
    precision: float | None


class Pass(NamedTuple):
    is_on: bool
    links: Links
    # CoNLL with the passes up to this one, and what this one added. None if it is off.
    cumulative: float | None
    gain: float | None
    change_if_switched: float


class Band(NamedTuple):
    """Links of like probability."""

    least: float
    mean_probability: float
    links: Links


class Ablation(NamedTuple):
    name: str
    result: Result
    passes: Mapping[str, Pass]
    rules: Mapping[str, Links]
    pronouns: Mapping[str, Links]
    calibration: Sequence[Band]
    unlinked: int
    unlinked_with_antecedent: int
    variants: Mapping[str, Result]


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
    with resolver_errors(resolver.name, "to name its PASSES and ABLATIONS"):
        passes = {name: bool(getattr(options, name)) for name in getattr(module, "PASSES", ())}
        named = {name: dict(change) for name, change in getattr(module, "ABLATIONS", {}).items()}
    return _Plan(resolver, passes, {name: resolver.with_options(to) for name, to in named.items()})


def _tally(aligned: AlignedOutput) -> _Tally:
    judge, output, tally = LinkChecker(aligned), aligned.output, _Tally()
    for link in output.all_links:
        tally["rule", link.rule, judge.is_right(link)] += 1
    for mention in chain(*output.entities):
        if mention not in output.links:
            tally["unlinked", "", judge.had_antecedent(mention)] += 1
            continue
        is_right = judge.is_right(output.links[mention])
        if (form := output.response.text_of(mention).lower()) in PRONOUNS:
            tally["form", form, is_right] += 1
        if (probability := output.probability(mention)) is not None:
            tally["probability", repr(probability), is_right] += 1
    return tally


def _examine(
    variants: Sequence[Resolver], judged: Sequence[Resolver], prepared: PreparedDocument
) -> list[tuple[DocumentScore, _Tally]]:
    each = ((variant, align_output(prepared, variant)) for variant in variants)
    return [(one.score(), _tally(one) if variant in judged else _Tally()) for variant, one in each]


def ablate(run: Evaluator, resolver: Resolver) -> Ablation:
    plan = _plan(resolver)
    variants = plan.variants()
    documents = run.each(variants, partial(_examine, variants, (resolver, plan.everything)))
    results, tallies = {}, {}
    for variant, own in zip(variants, zip(*documents, strict=True), strict=True):
        results[variant] = run.result([score for score, _ in own])
        tallies[variant] = sum((tally for _, tally in own), _Tally())
    tally = tallies[resolver]
    rules = sorted({name for group, name, _ in tally if group == "rule"})
    missed = tally["unlinked", "", True]
    return Ablation(
        resolver.name,
        results[resolver],
        _passes(plan, results, tallies[plan.everything]),
        {name: _links(tally, "rule", [name]) for name in rules},
        _pronouns(tally),
        _calibration(tally),
        missed + tally["unlinked", "", False],
        missed,
        {title: results[variant] for title, variant in plan.ablations.items()},
    )


def _links(tally: _Tally, group: str, names: Sequence[str]) -> Links:
    right, wrong, hidden = (
        sum(tally[group, name, verdict] for name in names) for verdict in (True, False, None)
    )
    judged = right + wrong
    return Links(judged + hidden, right if judged else None, right / judged if judged else None)


def _passes(plan: _Plan, results: Mapping[Resolver, Result], tally: _Tally) -> dict[str, Pass]:
    def conll(variant: Resolver) -> float:
        return results[variant].metrics["conll"].f1

    passes = {}
    for name, is_on in plan.passes.items():
        so_far = gain = None
        if is_on:
            before = plan.enabled[: plan.enabled.index(name)]
            so_far = conll(plan.only([*before, name]))
            gain = so_far - conll(plan.only(before))
        change = conll(plan.switched(name)) - conll(plan.base)
        passes[name] = Pass(is_on, _links(tally, "rule", [name]), so_far, gain, change)
    return passes


def _pronouns(tally: _Tally) -> dict[str, Links]:
    groups = {form: [form] for form in PRONOUNS}
    for family in THIRD_PERSON:
        groups[f"all of {family}"] = [form for form in PRONOUNS if PRONOUNS[form].family == family]
    groups["all third person"] = [f for f in PRONOUNS if PRONOUNS[f].family in THIRD_PERSON]
    found = {name: _links(tally, "form", forms) for name, forms in groups.items()}
    return {name: links for name, links in found.items() if links.links}


def _calibration(tally: _Tally) -> list[Band]:
    bands: dict[float, Counter[str]] = {least: Counter() for least in _BANDS}
    for (group, name, _), count in tally.items():
        if group == "probability":
            bands[next(least for least in _BANDS if float(name) >= least)][name] += count
    return [
        Band(
            least,
            sum(float(name) * count for name, count in counts.items()) / counts.total(),
            _links(tally, "probability", list(counts)),
        )
        for least, counts in bands.items()
        if counts
    ]
