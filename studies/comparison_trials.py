"""Run one trial of a design of the study in `comparisons.py`, and summarise many trials as rates."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from comparison_texts import CorpusGenerator, build_corpus, build_sample, compute_boundaries
from scipy import stats

import vocabcast as vc
from vocabcast.measures.windowed import mtld

SIGNIFICANCE_LEVEL = 0.05
PAIRED_SCORES = {
    "types": lambda sample: sample.n_types,
    "hapaxes": lambda sample: sample.n_hapaxes,
    "mtld": mtld,
}


@dataclass(frozen=True)
class Design:
    """One call of `compare` or `trend`, and the distribution of its input.

    Attributes:
        section: The heading of the design's table.
        label: A description of the documents.
        statistic: A description of what is compared.
        generator: The distribution of the corpora.
        command: `compare` or `trend`.
        options: The keyword arguments of the command.
        families: The families of tests whose null hypotheses are true without the effect, as in `extract_family`.
        build_input: A function from the type IDs and the layout to the command's input.
        null_pair: The only pair of groups that is equal without the effect, or None if all are.
        required_rejections: The groups or periods that must all be significant for a trial to count towards power.
            If it is empty, any rejection counts.
        has_fixed_effect: Whether the true value of the effect is the same in every trial. It is not if the common
            size varies.
        is_paired: Whether to run paired t-tests on the same data.
        trial_share: The share of the requested trials to run.
    """

    section: str
    label: str
    statistic: str
    generator: CorpusGenerator
    command: str
    options: Mapping
    families: tuple[str, ...]
    build_input: Callable = build_corpus
    null_pair: tuple[str, str] | None = None
    required_rejections: tuple = ()
    has_fixed_effect: bool = False
    is_paired: bool = False
    trial_share: float = 1

    @property
    def name(self):
        """The unique name of the design, which `--only` searches."""
        return f"{self.section} / {self.command} / {self.generator.source} / {self.label} / {self.statistic}"


class Outcome(NamedTuple):
    """One test of a family: its adjusted p-value, and the estimate with its confidence interval."""

    p: float
    estimate: float = math.nan
    lower: float = math.nan
    upper: float = math.nan


class Trial(NamedTuple):
    """The `Outcome`s by family and key, the paired t-tests' p-values by score, and the code of any `InputError`."""

    families: dict
    paired_p_values: dict
    error_code: str | None = None


def extract_family(result, family):
    """Return the `Outcome`s of one `family` of tests in `result`, by the groups or the period that each is about."""
    match family:
        case "differences" | "slope differences":
            rows = result.differences if family == "differences" else result.slope_differences
            return {
                (row.first, row.second): Outcome(row.p_adjusted, row.difference, row.lower, row.upper) for row in rows
            }
        case "slopes":
            rows = enumerate(result.slopes)
            return {(row.group, index): Outcome(row.p_adjusted, row.slope, row.lower, row.upper) for index, row in rows}
        case "periods":
            rows = result.periods
            return {(row.start, row.group): Outcome(row.p_adjusted, row.value, row.lower, row.upper) for row in rows}
        case "groups in periods":
            return {(row.start, row.group): Outcome(row.p_groups_adjusted) for row in result.periods}
    raise ValueError(f"Unknown family: {family!r}.")


def run_paired_tests(ids, layout):
    """Return the p-value of a paired t-test of the first year against the last, for each of `PAIRED_SCORES`."""
    is_last = layout.years == layout.years.max()
    is_first = (layout.years == 0) & np.isin(layout.authors, layout.authors[is_last])
    documents = np.split(ids, compute_boundaries(layout.lengths)[1:-1])
    waves = [
        [build_sample(documents[index], [layout.lengths[index]]) for index in np.flatnonzero(is_selected)]
        for is_selected in (is_first, is_last)
    ]
    return {
        name: stats.ttest_rel(*(list(map(score, samples)) for samples in waves)).pvalue
        for name, score in PAIRED_SCORES.items()
    }


def run_trial(design, data_directory, seed, has_effect, index):
    """Return the `Trial` of `design` with the given `index`. Its random stream depends on no other trial or design."""
    rng = np.random.default_rng([seed, zlib.crc32(design.name.encode()), has_effect, index])
    ids, layout = design.generator.generate_tokens(data_directory, rng, has_effect)
    paired_p_values = run_paired_tests(ids, layout) if design.is_paired and has_effect else {}
    try:
        result = getattr(vc, design.command)(design.build_input(ids, layout), rng=rng, **design.options)
    except vc.InputError as error:
        return Trial({family: {} for family in design.families}, paired_p_values, error.code)
    families = {family: extract_family(result, family) for family in design.families}
    if design.null_pair:
        families = {"differences": {design.null_pair: families["differences"][design.null_pair]}}
    return Trial(families, paired_p_values)


def compute_mean(values):
    """Return the mean of the list `values`, or None if it is empty."""
    return float(np.mean(values)) if values else None


def compute_coverage(trials, true_value=None):
    """Return the share of the intervals in `trials` that contain `true_value`, by default their key's mean estimate."""
    outcomes_by_key, is_covered = defaultdict(list), []
    for outcomes in trials:
        for key, outcome in outcomes.items():
            if not np.isnan(outcome[1:]).any():
                outcomes_by_key[key].append(outcome)
    for outcomes in outcomes_by_key.values():
        value = np.mean([outcome.estimate for outcome in outcomes]) if true_value is None else true_value
        is_covered += [outcome.lower <= value <= outcome.upper for outcome in outcomes]
    return compute_mean(is_covered)


def is_rejected(outcomes, required_rejections=()):
    """Return whether any of `outcomes` is significant, and so are all of the groups or periods that are required."""
    rejected = {key[0] for key, outcome in outcomes.items() if outcome.p <= SIGNIFICANCE_LEVEL}
    return bool(rejected) and rejected.issuperset(required_rejections)


def count_untested(trials):
    """Return the number of `trials` that have no test, or have a p-value that is NaN."""
    return sum(not outcomes or any(math.isnan(outcome.p) for outcome in outcomes.values()) for outcomes in trials)


def summarise_family(design, family, null_trials, effect_trials):
    """Return the rates of one `family` of tests.

    A trial without any p-value is excluded from the false-positive rate, and counts as a failure for power.
    """
    null, effect = ([trial.families[family] for trial in trials] for trials in (null_trials, effect_trials))
    tested = [outcomes for outcomes in null if any(not math.isnan(outcome.p) for outcome in outcomes.values())]
    return {
        "false_positive_rate": compute_mean(list(map(is_rejected, tested))),
        "coverage": compute_coverage(null, 0)
        if family != "periods"
        else compute_coverage(null)
        if design.has_fixed_effect
        else None,
        "effect_coverage": compute_coverage(effect) if design.has_fixed_effect else None,
        "power": compute_mean([is_rejected(outcomes, design.required_rejections) for outcomes in effect]),
        "untested_null_trials": count_untested(null),
        "untested_effect_trials": count_untested(effect),
    }


def summarise_trials(design, null_trials, effect_trials):
    """Return the rates of each family of `design`, the power of the paired t-tests, and the codes of any errors."""
    paired_power = {
        name: compute_mean([trial.paired_p_values[name] <= SIGNIFICANCE_LEVEL for trial in effect_trials])
        for name in (PAIRED_SCORES if design.is_paired and effect_trials else ())
    }
    return {
        "families": {name: summarise_family(design, name, null_trials, effect_trials) for name in design.families},
        "paired_power": paired_power,
        "error_codes": sorted({trial.error_code for trial in (*null_trials, *effect_trials)} - {None}),
    }
