"""How far a review has come, and what its random samples say of the dictionary's precision."""

import math
from collections import Counter
from dataclasses import dataclass

from ontolex_infer.review.decisions import ACCEPT, ADD, REJECT, DecisionFile

_Z = 1.959964  # For 95% confidence.


@dataclass(frozen=True)
class Estimate:
    """The share of a sample that was accepted, with its 95% Wilson interval."""

    sample: str
    judged: int
    accepted: int
    precision: float
    low: float
    high: float


@dataclass(frozen=True)
class Summary:
    """`categories` counts the rejections by reason. `undecided` is known only if the dictionary was given."""

    accepted: int
    rejected: int
    added: int
    categories: dict[str, int]
    estimates: list[Estimate]
    undecided: int | None = None


def estimate(sample: str, accepted: int, judged: int) -> Estimate:
    """
    >>> found = estimate("all", 81, 263)
    >>> round(found.low, 4), round(found.high, 4)
    (0.2553, 0.3662)
    """
    share, weight = accepted / judged, _Z**2 / judged
    centre = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Estimate(sample, judged, accepted, share, max(centre - reach, 0), min(centre + reach, 1))


def estimate_of(file: DecisionFile, sample: str) -> Estimate | None:
    decisions = [file.standing[pair].decision for pair in file.samples.get(sample, ()) if pair in file.standing]
    return estimate(sample, len(decisions) - decisions.count(REJECT), len(decisions)) if decisions else None


def summary_of(file: DecisionFile, undecided: int | None = None) -> Summary:
    standing = file.standing.values()
    counts = Counter(each.decision for each in standing)
    reasons = Counter(each.category or "none" for each in standing if each.decision == REJECT)
    estimates = [found for sample in file.samples if (found := estimate_of(file, sample))]
    return Summary(counts[ACCEPT], counts[REJECT], counts[ADD], dict(reasons.most_common()), estimates, undecided)
