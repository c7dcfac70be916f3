"""List the designs of the study in `comparisons.py`. Each `effect` is chosen for a power of about 40-90%."""

from functools import cache, partial

import comparison_layouts as layouts
import numpy as np
from comparison_texts import VARIANT_PATTERNS, CorpusGenerator, build_assemblages, build_corpus, build_spectra
from comparison_trials import Design

PERMUTATION_COUNT = 199
ENTROPY_TRIAL_SHARE = 0.25  # a call takes about 20 times as long as for other measures
TWO_GROUP_TRIAL_SHARE = 0.5  # these designs are the most numerous
DOCUMENT_SCORES = ("mtld", "vocd", "types of each text")
# The keyword arguments of `vc.compare` and `vc.trend`, by the label of the statistic.
STATISTIC_OPTIONS = {
    **{measure: {"measure": measure} for measure in ("types", "hapaxes", "entropy", "mtld")},
    "vocd": {"measure": "vocd", "size": 100},
    "types of each text": {"measure": "V"},
    "coverage": {"coverage": "common"},
    "sites": {"size": "sites"},
    "matches in hits": {"match": "[27]$"},
    "matches in running words": {"match": "[27]$", "running_words": True},
    "share": {"measure": "share"},
    "hits": {"measure": "hits", "running_words": True},
    "P*": {"measure": "P*"},
}
COUNTS = ("types", "hapaxes", "coverage")
TIME_FAMILIES = ("periods", "slopes")
GROUP_FAMILIES = ("slope differences", "groups in periods")
BY_AUTHOR = {"unit": "author"}
DRIFTING_LENGTHS = (100, 160, 220, 280, 340, 400)


def make_group_layout(author_counts, lengths, **keywords):
    """Return a function that draws a nested layout with one year. `lengths` is a number, or one for each group."""
    return make_period_layout(np.reshape(author_counts, (-1, 1)), np.reshape(lengths, (-1, 1)), **keywords)


def make_period_layout(author_counts, lengths, **keywords):
    """Return a function that draws a nested layout. `author_counts` has an item for each year, or a row per group."""
    return partial(layouts.draw_nested_layout, author_counts=np.atleast_2d(author_counts), lengths=lengths, **keywords)


def make_generator(source, draw_layout, statistic, effect, **keywords):
    """Return a generator whose effect is on repetition if `statistic` is a document score, and otherwise on types."""
    keywords.setdefault("effect_kind", "repeat" if statistic in DOCUMENT_SCORES else "merge")
    return CorpusGenerator(source, draw_layout, effect=effect, **keywords)


def make_comparison(section, source, label, draw_layout, statistic, effect, options=None, fields=None, **keywords):
    """Return a design of `compare`, by default with the effect in the last group.

    `options` are passed to `compare`, `fields` to `Design`, and `keywords` to `CorpusGenerator`. Two groups of document
    scores get the default test, and so do spectra.
    """
    keywords.setdefault("effect_weights", layouts.select_last_group)
    generator, fields = make_generator(source, draw_layout, statistic, effect, **keywords), fields or {}
    options = STATISTIC_OPTIONS[statistic] | (options or {})
    if section == "Two groups":
        fields = fields | {"trial_share": TWO_GROUP_TRIAL_SHARE}
    if generator.variant_rates:
        options["variants"] = VARIANT_PATTERNS
    elif fields.get("build_input", build_corpus) is build_corpus:
        options.setdefault("by", "group")
    is_t_test = statistic in DOCUMENT_SCORES and draw_layout(np.random.default_rng(0)).groups.max() < 2
    if not is_t_test and "sampling" not in options:
        options["permutations"] = PERMUTATION_COUNT
    return Design(section, label, statistic, generator, "compare", options, ("differences",), **fields)


def make_trend(section, source, label, draw_layout, statistic, effect, options=None, fields=None, **keywords):
    """Return a design of `trend`, by default with an effect that is linear in time and in the last group only.

    The parameters are those of `make_comparison`.
    """
    keywords.setdefault("effect_weights", layouts.compute_last_group_ramp)
    generator, families = make_generator(source, draw_layout, statistic, effect, **keywords), TIME_FAMILIES
    defaults = {"time": "year", "period": 1, "permutations": PERMUTATION_COUNT}
    options = defaults | STATISTIC_OPTIONS[statistic] | (options or {})
    if generator.variant_rates:
        options["variants"], families = VARIANT_PATTERNS, (*TIME_FAMILIES, "slope differences")
    elif "by" in options:
        families = (*TIME_FAMILIES, *GROUP_FAMILIES)
    trial_share = ENTROPY_TRIAL_SHARE if statistic == "entropy" else 1
    fields = {"families": families, "has_fixed_effect": True, "trial_share": trial_share} | (fields or {})
    return Design(section, label, statistic, generator, "trend", options, **fields)


def generate_length_designs():
    """Yield two groups of independent documents of various numbers and lengths."""
    layouts_by_label = {
        "20 and 30 of 200": make_group_layout([20, 30], 200),
        "4 and 40 of 500": make_group_layout([4, 40], 500),
        "8 of 2,500; 100 of 60": make_group_layout([8, 100], [2500, 60]),
        "5 of 4,000; 400 of 30": make_group_layout([5, 400], [4000, 30]),
        "20 and 40, uneven": make_group_layout([20, 40], 200, is_uneven=True),
        "uneven, and twice as long": make_group_layout([20, 40], [400, 200], is_uneven=True),
        "one huge document": layouts.draw_outlier_layout,
        "30 and 90 whole": make_group_layout([30, 90], 9999),
        "8 of 300; 40 of 150": make_group_layout([8, 40], [300, 150]),
        "4 of 1,200; 4 of 400, uneven": make_group_layout([4, 4], [1200, 400], is_uneven=True),
        "3 and 12 of 1,000": make_group_layout([3, 12], 1000),
        "4 and 40 of 200": make_group_layout([4, 40], 200),
    }
    matches = ("matches in hits", "matches in running words")
    for source, label, statistics, effect in [
        ("random tokens", "20 and 30 of 200", ["types"], 0.05),
        ("random tokens", "4 and 40 of 500", ["types"], 0.06),
        ("random tokens", "8 of 2,500; 100 of 60", ["types"], 0.04),
        ("random tokens", "5 of 4,000; 400 of 30", ["types"], 0.04),
        ("random tokens", "20 and 40, uneven", ["types"], 0.05),
        ("random tokens", "uneven, and twice as long", ["types"], 0.04),
        ("random tokens", "one huge document", ["types"], 0.05),
        ("clustered", "20 and 30 of 200", COUNTS, 0.11),
        ("clustered", "4 and 40 of 500", COUNTS, 0.16),
        ("clustered", "8 of 2,500; 100 of 60", COUNTS, 0.2),
        ("clustered", "5 of 4,000; 400 of 30", COUNTS, 0.4),
        ("clustered", "20 and 40, uneven", COUNTS, 0.12),
        ("clustered", "uneven, and twice as long", COUNTS, 0.12),
        ("clustered", "one huge document", COUNTS, 0.12),
        ("clustered", "20 and 40, uneven", matches, 0.2),
        ("clustered", "8 of 300; 40 of 150", ("mtld", "vocd"), 0.2),
        ("brown", "20 and 30 of 200", COUNTS, 0.12),
        ("brown", "8 of 2,500; 100 of 60", COUNTS, 0.2),
        ("brown", "uneven, and twice as long", COUNTS, 0.12),
        ("brown", "20 and 40, uneven", matches, 0.2),
        ("brown", "8 of 300; 40 of 150", ("mtld", "vocd"), 0.12),
        ("brown", "4 and 40 of 200", ["mtld"], 0.2),
        ("novels", "4 of 1,200; 4 of 400, uneven", ["types"], 0.4),
        ("novels", "3 and 12 of 1,000", ["types"], 0.25),
        ("reuters", "30 and 90 whole", COUNTS, 0.15),
    ]:
        fields = {"has_fixed_effect": label in ("20 and 30 of 200", "4 and 40 of 500", "4 and 40 of 200")}
        for statistic in statistics:
            yield make_comparison("Two groups", source, label, layouts_by_label[label], statistic, effect, None, fields)
    label, draw_layout = "counts of 20,000 and 5,000", make_group_layout([1, 1], [20_000, 5000])
    options, fields = {"sampling": "random"}, {"build_input": build_spectra}
    for statistic in COUNTS:
        yield make_comparison("Two groups", "random tokens", label, draw_layout, statistic, 0.04, options, fields)


def generate_group_designs():
    """Yield comparisons of many groups, and of groups with unequal variances."""
    make_design, fixed = partial(make_comparison, "Several groups"), {"has_fixed_effect": True}
    draw_layout = make_group_layout([12] * 8, 150, is_uneven=True)
    yield make_design("clustered", "8 groups of 12, uneven", draw_layout, "types", 0.25)
    for label, document_counts, statistic, effect in [
        ("3 groups of 6 to 24", [24, 6, 12], "mtld", 0.09),
        ("5 groups of 10", [10] * 5, "types", 0.24),
        ("12 groups of 5", [5] * 12, "mtld", 0.14),
        ("20 groups of 4 to 8", [4, 5, 8, 6] * 5, "mtld", 0.14),
    ]:
        yield make_design("brown", label, make_group_layout(document_counts, 200), statistic, effect, fields=fixed)
    label, draw_layout = "an equal pair beside a much poorer group", make_group_layout([12] * 3, 200)
    keywords = {"baseline": lambda layout: 0.7 * (layout.groups == 0), "fields": fixed | {"null_pair": ("g1", "g2")}}
    yield make_design("brown", label, draw_layout, "types", 0.2, **keywords)
    for label, document_counts in {"32 and 8": [32, 8], "5 groups of 16 and one of 8": [16] * 5 + [8]}.items():
        label = f"{label}, the last with a larger variance"
        yield make_design("brown by MTLD", label, make_group_layout(document_counts, 200), "mtld", 0.11, fields=fixed)
    draw_layout = make_group_layout([8] * 60, 60)
    yield make_design("brown", "60 groups of 8", draw_layout, "types", 0.25)
    fields = {"required_rejections": tuple(f"g{group}" for group in range(5, 60, 12))}
    keywords = {"effect_weights": layouts.select_every_twelfth, "fields": fields}
    yield make_design("brown", "60 groups: all of five flagged", draw_layout, "types", 0.7, **keywords)


def generate_period_designs():
    """Yield trends of independent documents, with turnover, length drift, and many or overlapping periods."""
    make_design = partial(make_trend, "Periods")
    for source, label, document_counts, scales, effect in [
        ("random tokens", "90, and 10 longer", (90, 10), (50, 200), 0.1),
        ("random tokens", "60, and 20", (60, 20), (100, 100), 0.1),
        ("clustered", "60, and 20", (60, 20), (100, 100), 0.18),
        ("brown", "60, and 20", (60, 20), (100, 100), 0.2),
    ]:
        draw_layout = partial(layouts.draw_late_period_layout, document_counts=document_counts, scales=scales)
        keywords = {"options": {"size": 600}, "effect_weights": layouts.select_last_year}
        for statistic in ("types", "hapaxes"):
            yield make_design(source, label, draw_layout, statistic, effect, **keywords)
    draw_layout = make_period_layout([50] * 10, 60)
    for turnover, statistic in [(0.03, "types"), (0.05, "types"), (0.05, "hapaxes"), (0.2, "types")]:
        label = f"10 periods, {turnover:.0%} turnover"
        yield make_design("brown", label, draw_layout, statistic, 0.11, turnover=turnover)
    label, fields = "10 periods, 5% turnover, types3's test", {"families": ("periods",), "trial_share": 0.05}
    options = {"test": "types3", "permutations": 1999}  # with fewer, Holm's method could never reject
    yield make_design("brown", label, draw_layout, "types", 0.11, options, fields, turnover=0.05)
    draw_layout = make_period_layout([10] * 6, 150)
    yield make_design("brown", "6 periods", draw_layout, "entropy", 0.18)
    yield make_design("brown", "6 periods, 20% turnover", draw_layout, "entropy", 0.18, turnover=0.2)
    draw_layout = make_period_layout([15] * 6, DRIFTING_LENGTHS)
    for source, statistic, effect in [("hungarian passages", "mtld", 0.08), ("brown", "types", 0.15)]:
        yield make_design(source, "length drift from 100 to 400", draw_layout, statistic, effect)
    draw_layout, options = make_period_layout([5] * 20, 150), {"period": 5, "step": 1, "size": 1500}
    yield make_design("brown", "overlapping periods", draw_layout, "types", 0.2, options)
    draw_layout = make_period_layout([8] * 60, 60)
    yield make_design("brown", "60 periods", draw_layout, "types", 0.14)
    fields = {"required_rejections": tuple(range(5, 60, 12)), "families": ("periods",)}
    keywords = {"effect_weights": layouts.select_every_twelfth, "fields": fields}
    yield make_design("brown", "60 periods: all of five flagged", draw_layout, "types", 0.7, **keywords)


def generate_author_designs():
    """Yield designs with several texts by each author."""
    make_design = partial(make_comparison, "Authors", "novels", options=BY_AUTHOR)
    for label, text_counts, statistic, effect in [
        ("4 texts each", (4, 4), "types", 0.22),
        ("8 texts each", (8, 8), "types", 0.22),
        ("8 texts each", (8, 8), "mtld", 0.09),
        ("1 to 12 texts each", (1, 12), "types", 0.22),
        ("1 to 12 texts each", (1, 12), "mtld", 0.11),
    ]:
        draw_layout = make_group_layout([5, 5], 300, text_counts=text_counts)
        fields = {"has_fixed_effect": text_counts[0] == text_counts[1]}
        yield make_design(f"5 authors a group, {label}", draw_layout, statistic, effect, fields=fields)
    make_design = partial(make_trend, "Authors", "novels", options=BY_AUTHOR)
    for text_count, statistic, effect in [(8, "types", 0.2), (4, "mtld", 0.12)]:
        draw_layout = make_period_layout([5] * 4, 180, text_counts=(text_count, text_count))
        yield make_design(f"5 authors a period, {text_count} texts each", draw_layout, statistic, effect)
    label, draw_layout = (
        "2 to 6 authors a period, 1 to 12 texts each",
        make_period_layout([[2, 6, 4], [5, 3, 4]], 150, text_counts=(1, 12)),
    )
    yield make_design(
        label, draw_layout, "types", 0.3, options=BY_AUTHOR | {"by": "group"}, fields={"has_fixed_effect": False}
    )
    label = "18 authors, each in 1 to 3 of 6 periods"
    draw_layout = partial(layouts.draw_spanning_layout, author_count=18, year_count=6, length=200)
    yield make_design(label, draw_layout, "types", 0.2, options=BY_AUTHOR | {"size": 1200})
    yield make_design(label, draw_layout, "mtld", 0.12)


def generate_paired_designs():
    """Yield designs in which the same writers, who differ in repetition rate, each write one text in each wave."""
    keywords = {"author_spread": 0.5, "effect_weights": layouts.compute_ramp}
    fields = {"is_paired": True, "has_fixed_effect": True}
    for author_count, wave_count, dropout_count, effects in [
        (8, 2, 0, {"types": 0.19, "mtld": 0.1}),
        (20, 2, 0, {"types": 0.11, "mtld": 0.05}),
        (20, 2, 6, {"types": 0.13, "mtld": 0.06}),
        (12, 3, 0, {"types": 0.16}),
        (16, 4, 5, {"mtld": 0.12}),
    ]:
        label = f"{author_count} writers, {wave_count} waves" + f", {dropout_count} dropouts" * bool(dropout_count)
        counts = {"author_count": author_count, "wave_count": wave_count, "dropout_count": dropout_count}
        draw_layout = partial(layouts.draw_panel_layout, length=400, **counts)
        make_design, options = (
            (make_trend, BY_AUTHOR) if wave_count > 2 else (make_comparison, BY_AUTHOR | {"by": "year"})
        )
        for statistic, effect in effects.items():
            yield make_design(
                "Same writers", "novels", label, draw_layout, statistic, effect, options, fields, **keywords
            )
    label, draw_layout = (
        "12 writers, 5 waves, each with their own slope",
        partial(layouts.draw_panel_layout, author_count=12, wave_count=5, length=300),
    )
    own_slopes = keywords | {"author_spread": 0.1, "slope_spread": 0.12}
    yield make_trend("Same writers", "novels", label, draw_layout, "types", 0.15, BY_AUTHOR, fields, **own_slopes)
    # Unlike merged types, repetition shows most clearly within documents, which favours the paired t-test.
    label, options = "20 writers, 2 waves, an effect on repetition", BY_AUTHOR | {"by": "year"}
    draw_layout = partial(layouts.draw_panel_layout, author_count=20, wave_count=2, length=400)
    keywords["effect_kind"] = "repeat"
    yield make_comparison("Same writers", "novels", label, draw_layout, "types", 0.09, options, fields, **keywords)
    yield make_comparison(
        "Same writers", "novels", label, draw_layout, "types of each text", 0.09, options, fields, **keywords
    )


def generate_assemblage_designs():
    """Yield two assemblages of one community. A plot of `brown` is the set of words of an excerpt."""
    for source, ratio, site_counts, has_abundances, statistic, effect in [
        ("brown", 2, (20, 20), False, "types", 0.15),
        ("brown", 4, (20, 20), False, "types", 0.15),
        ("brown", 4, (20, 20), False, "coverage", 0.15),
        ("brown", 1, (15, 40), False, "sites", 0.15),
        ("community", 2.5, (20, 20), False, "types", 0.2),
        ("community", 4, (20, 20), False, "types", 0.2),
        ("community", 2.5, (20, 20), False, "coverage", 0.2),
        ("community", 3, (15, 30), True, "types", 0.16),
    ]:
        plots = "equal plots" if ratio == 1 else f"plots {ratio} times as large"
        label = (
            f"{'abundances' if has_abundances else 'presences'}, {site_counts[0]} and {site_counts[1]} sites, {plots}"
        )
        draw_layout = make_group_layout(site_counts, [40, round(40 * ratio)])
        fields = {"build_input": partial(build_assemblages, has_abundances=has_abundances)}
        yield make_comparison("Assemblages", source, label, draw_layout, statistic, effect, fields=fields)


def generate_series_designs():
    """Yield comparisons of two variants, and trends of several groups or variants."""
    section, equal_rates = "Variants and series", (0.15, 0.15)
    draw_layout = make_group_layout([40], 300, is_uneven=True)
    for label, rates in {"two variants": equal_rates, "two variants, one 3 times as frequent": (0.1, 0.3)}.items():
        yield make_comparison(section, "brown", label, draw_layout, "types", 0.1, variant_rates=rates)
    make_design, draw_layout = partial(make_trend, section, "brown"), make_period_layout([12] * 5, 300)
    for statistic, size, kind, effect in [
        ("share", 300, "merge", 0.7),
        ("hits", 3600, "thin", 0.38),
        ("P*", 3600, "thin", 0.45),
    ]:
        keywords = {"variant_rates": equal_rates, "effect_kind": kind}
        fields = {"families": TIME_FAMILIES} if statistic == "share" else {}  # complementary shares have one slope
        yield make_design("two variants", draw_layout, statistic, effect, {"size": size}, fields, **keywords)
    keywords = {"baseline": lambda layout: 0.3 * layouts.compute_ramp(layout)}
    label, fields = "two variants with the same non-zero slope", {"families": ("slope differences",)}
    yield make_design(label, draw_layout, "types", 0.18, {"size": 350}, fields, variant_rates=equal_rates, **keywords)
    options, draw_layout = {"by": "group"}, make_period_layout([[8] * 5] * 3, 150)
    yield make_design("three groups", draw_layout, "mtld", 0.2, options)
    label, draw_layout = "two groups with the same non-zero slope", make_period_layout([[16] * 5, [8] * 5], 150)
    yield make_design(label, draw_layout, "types", 0.16, options, {"families": GROUP_FAMILIES}, **keywords)


def generate_combined_designs():
    """Yield trends with 10% turnover and further difficulties."""
    make_design = partial(make_trend, "Combinations", turnover=0.1)
    draw_layout = make_period_layout([15] * 6, DRIFTING_LENGTHS)
    yield make_design("brown", "turnover, length drift", draw_layout, "types", 0.15)
    draw_layout = make_period_layout([5] * 6, 200, text_counts=(4, 4))
    yield make_design("novels", "turnover, 5 authors a period", draw_layout, "types", 0.2, BY_AUTHOR)
    draw_layout = make_period_layout([6, 40, 10, 25, 8, 50], 150)
    yield make_design("brown", "turnover, unequal periods", draw_layout, "types", 0.15, {"size": 900})
    draw_layout = make_period_layout([[24] * 5, [6] * 5], 150)
    yield make_design("brown", "turnover, unequal groups", draw_layout, "types", 0.25, {"by": "group", "size": 900})
    draw_layout = make_period_layout([[5, 7, 5, 7], [4, 3, 4, 4]], (100, 200, 300, 400), text_counts=(2, 4))
    label, options = "turnover, length drift, few authors, unequal periods and groups", BY_AUTHOR | {"by": "group"}
    yield make_design("novels", label, draw_layout, "types", 0.35, options | {"size": 400})
    yield make_design("hungarian novels", label, draw_layout, "mtld", 0.2, options)


@cache
def list_designs():
    """Return all the designs by name, in the order of the tables."""
    generators = (
        generate_length_designs,
        generate_group_designs,
        generate_period_designs,
        generate_author_designs,
        generate_paired_designs,
        generate_assemblage_designs,
        generate_series_designs,
        generate_combined_designs,
    )
    return {design.name: design for generate_designs in generators for design in generate_designs()}
