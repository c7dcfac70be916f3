"""Reordering a table's rows or columns, or renaming its columns, gives the same total or a question."""

import random
from string import ascii_lowercase

import pytest
from support.file_builders import build_csv

import vocabcast as vc

UNKNOWN_NAMES = ["sana", "määrä", "λέξη", "x1", "Spalte 3", "回数", "value", "kolom"]
MISLEADING_NAMES = ["n", "id", "rank", "year", "score", "content", "document", "item"]
TOTAL_LABELS = ["Total", "Yhteensä", "Összesen", "合計", ""]
SEEDS = range(30)


def generate_words(rng, word_count):
    """Return `word_count` distinct words, of which none is a column name."""
    return [f"q{''.join(rng.choices(ascii_lowercase, k=8))}" for _ in range(word_count)]


def generate_frequency_table(rng):
    """Return the header, the rows and the token count of a list, perhaps with further columns and a total."""
    words = generate_words(rng, rng.choice([12, 40, 450]))
    counts = [max(3 * len(words) // rank**2, 1) for rank in range(1, len(words) + 1)]
    columns = {"word": words, "count": counts}
    extras = {
        "rank": range(1, len(words) + 1),
        "share": [f"{count / sum(counts):.5f}" for count in counts],
        "range": [min(count, 3) for count in counts],
        "pos": rng.choices(["noun", "verb"], k=len(words)),
    }
    columns |= dict(rng.sample(list(extras.items()), rng.randrange(3)))
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    if rng.random() < 0.5:
        rows.append([rng.choice(TOTAL_LABELS), sum(counts), *[""] * (len(columns) - 2)])
    return list(columns), rows, sum(counts)


def generate_document_table(rng):
    """Return the header, the rows and the token count of documents, of which a part may have a second text."""
    row_count, words = rng.choice([5, 450]), generate_words(rng, 50)
    texts = [" ".join(rng.choices(words, k=rng.randint(8, 20))) for _ in range(row_count)]
    reply_count = rng.choice([0, row_count // 2])
    replies = [""] * (row_count - reply_count) + [" ".join(rng.choices(words, k=40)) for _ in range(reply_count)]
    rows = [
        [index, text, reply, rng.choice(words)] for index, (text, reply) in enumerate(zip(texts, replies, strict=True))
    ]
    return ["id", "content", "reply", "author"], rows, sum(len(text.split()) for text in texts)


def count_variants(write_file, rng, header, rows, names):
    """Return the token counts of those variants of a table that are read without a question."""
    token_counts = []
    for index in range(8):
        order = rng.sample(range(len(header)), len(header))
        renamed = list(header)
        if index > 3:
            for position, name in zip(order[: rng.randint(1, len(order))], rng.sample(names, 8), strict=False):
                renamed[position] = name if name not in renamed else renamed[position]
        table = [renamed, *(rng.sample(rows, len(rows)) if index % 2 else rows)]
        path = write_file(build_csv([[row[i] for i in order] for row in table], rng.choice(",;\t")), f"{index}.csv")
        try:
            token_counts.append(vc.read(path).n_tokens)
        except vc.InputError as error:
            assert error.readings, error
    return token_counts


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generate_table", [generate_frequency_table, generate_document_table])
@pytest.mark.parametrize("names", [UNKNOWN_NAMES, MISLEADING_NAMES], ids=["unknown", "misleading"])
def test_variant_gives_same_total_or_question(write_file, generate_table, names, seed):
    rng = random.Random(seed)
    header, rows, token_count = generate_table(rng)
    assert set(count_variants(write_file, rng, header, rows, names)) <= {token_count}


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_shuffled_list_with_labelled_totals_needs_no_option(write_file, seed):
    rows = [["a", 50], ["b", 30], ["Subtotal", 80], ["c", 2], ["d", 1], ["Subtotal", 3], ["Grand total", 83]]
    content = build_csv([["word", "count"], *random.Random(seed).sample(rows, len(rows))])
    assert vc.read(write_file(content, "a.csv")).n_tokens == 83
