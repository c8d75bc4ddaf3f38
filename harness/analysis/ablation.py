"""Measures what each of a resolver's passes, rules and options contributes."""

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

# Counts by group ("rule", "form", "probability" or "unlinked"), name, and whether it is right.
_LinkTally = Counter[tuple[str, str, bool | None]]
# The lower bound of each bin in the calibration table.
_BINS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.0)


class LinkCounts(NamedTuple):
    links: int
    # None if no link could be checked, because each has a mention that is not output.
    right: int | None
    precision: float | None


class PassResult(NamedTuple):
    is_on: bool
    links: LinkCounts
    # CoNLL with the passes up to this one, and what this one added. None if it is off.
    cumulative: float | None
    gain: float | None
    change_if_switched: float


class CalibrationBin(NamedTuple):
    """The links whose probabilities fall in one range."""

    lower_bound: float
    mean_probability: float
    links: LinkCounts


class Ablation(NamedTuple):
    name: str
    result: Result
    passes: Mapping[str, PassResult]
    rules: Mapping[str, LinkCounts]
    pronouns: Mapping[str, LinkCounts]
    calibration: Sequence[CalibrationBin]
    unlinked: int
    unlinked_with_antecedent: int
    variants: Mapping[str, Result]


class _Plan(NamedTuple):
    """The variants of a resolver to run. Variants with the same options run only once."""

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
    def all_passes(self) -> Resolver:
        return self.only(list(self.passes))

    def switched(self, name: str) -> Resolver:
        return self.base.with_options({name: not self.passes[name]})

    def variants(self) -> list[Resolver]:
        steps = (self.only(self.enabled[:count]) for count in range(len(self.enabled)))
        switched = map(self.switched, self.passes)
        variants = self.base, self.all_passes, *steps, *switched, *self.ablations.values()
        return list(dict.fromkeys(variants))


def _plan(resolver: Resolver) -> _Plan:
    module, options = resolver.module, resolver.built_options()
    with resolver_errors(resolver.name, "to name its PASSES and ABLATIONS"):
        passes = {name: bool(getattr(options, name)) for name in getattr(module, "PASSES", ())}
        named = {name: dict(change) for name, change in getattr(module, "ABLATIONS", {}).items()}
    return _Plan(resolver, passes, {name: resolver.with_options(to) for name, to in named.items()})


def _count_links(aligned: AlignedOutput) -> _LinkTally:
    checker, output, tally = LinkChecker(aligned), aligned.output, _LinkTally()
    for link in output.all_links:
        tally["rule", link.rule, checker.is_right(link)] += 1
    for mention in chain(*output.entities):
        if mention not in output.links:
            tally["unlinked", "", checker.had_antecedent(mention)] += 1
            continue
        is_right = checker.is_right(output.links[mention])
        if (form := output.response.text_of(mention).lower()) in PRONOUNS:
            tally["form", form, is_right] += 1
        if (probability := output.probability(mention)) is not None:
            tally["probability", repr(probability), is_right] += 1
    return tally


def _examine(
    variants: Sequence[Resolver], checked: Sequence[Resolver], prepared: PreparedDocument
) -> list[tuple[DocumentScore, _LinkTally]]:
    outputs = ((variant, align_output(prepared, variant)) for variant in variants)
    return [
        (aligned.score(), _count_links(aligned) if variant in checked else _LinkTally())
        for variant, aligned in outputs
    ]


def ablate(run: Evaluator, resolver: Resolver) -> Ablation:
    """Score every variant of `resolver` in one pass over `run`'s corpus."""
    plan = _plan(resolver)
    variants = plan.variants()
    documents = run.each(variants, partial(_examine, variants, (resolver, plan.all_passes)))
    results, tallies = {}, {}
    for variant, scored in zip(variants, zip(*documents, strict=True), strict=True):
        results[variant] = run.result([score for score, _ in scored])
        tallies[variant] = sum((tally for _, tally in scored), _LinkTally())
    tally = tallies[resolver]
    rules = sorted({name for group, name, _ in tally if group == "rule"})
    missed = tally["unlinked", "", True]
    return Ablation(
        resolver.name,
        results[resolver],
        _passes(plan, results, tallies[plan.all_passes]),
        {name: _links(tally, "rule", [name]) for name in rules},
        _pronouns(tally),
        _calibration(tally),
        missed + tally["unlinked", "", False],
        missed,
        {title: results[variant] for title, variant in plan.ablations.items()},
    )


def _links(tally: _LinkTally, group: str, names: Sequence[str]) -> LinkCounts:
    right, wrong, unchecked = (
        sum(tally[group, name, verdict] for name in names) for verdict in (True, False, None)
    )
    checked = right + wrong
    return LinkCounts(
        checked + unchecked, right if checked else None, right / checked if checked else None
    )


def _passes(
    plan: _Plan, results: Mapping[Resolver, Result], tally: _LinkTally
) -> dict[str, PassResult]:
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
        passes[name] = PassResult(is_on, _links(tally, "rule", [name]), so_far, gain, change)
    return passes


def _pronouns(tally: _LinkTally) -> dict[str, LinkCounts]:
    groups = {form: [form] for form in PRONOUNS}
    for family in THIRD_PERSON:
        groups[f"all of {family}"] = [form for form in PRONOUNS if PRONOUNS[form].family == family]
    groups["all third person"] = [f for f in PRONOUNS if PRONOUNS[f].family in THIRD_PERSON]
    counts = {name: _links(tally, "form", forms) for name, forms in groups.items()}
    return {name: links for name, links in counts.items() if links.links}


def _calibration(tally: _LinkTally) -> list[CalibrationBin]:
    bins: dict[float, Counter[str]] = {lower_bound: Counter() for lower_bound in _BINS}
    for (group, name, _), count in tally.items():
        if group == "probability":
            bins[next(lower_bound for lower_bound in _BINS if float(name) >= lower_bound)][
                name
            ] += count
    return [
        CalibrationBin(
            lower_bound,
            sum(float(name) * count for name, count in counts.items()) / counts.total(),
            _links(tally, "probability", list(counts)),
        )
        for lower_bound, counts in bins.items()
        if counts
    ]
