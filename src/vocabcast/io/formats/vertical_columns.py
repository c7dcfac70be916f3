"""The roles of a vertical file's columns: declared by the user or the file, or else inferred and then verified."""

import re
from collections.abc import Sequence
from itertools import islice, product

from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.notes import Option

NULL_LEMMAS = {"", "_", "-", "--", "|", "<unknown>", "&lt;unknown&gt;", "UNKNOWN", "__UNDEF__", "@card@", "@ord@"}
"""What taggers write for an unknown lemma. Counting these would merge all such words into one type."""
SYNONYMS = {"word": ("form", "token"), "pos": ("tag", "upos")}
HEADER_NAMES = {"id", "word", "lemma", "pos", "xpos", *SYNONYMS["word"], *SYNONYMS["pos"]}
LEMMA_WITH_TAG = re.compile(r".+-[a-z]")  # Sketch Engine's lempos, such as run-v
MAX_READING_COUNT, MAX_EXAMPLE_COUNT = 8, 3
COLUMNS_EXAMPLE = Option("columns", "word,pos,lemma")

type Rows = list[list[str]]


def is_header(row: list[str]) -> bool:
    """Return whether `row` names the columns, as in a spreadsheet."""
    names = {cell.lower() for cell in row}
    return {"word", "lemma"} <= names or (len(names) == len(row) > 1 and names <= HEADER_NAMES and "pos" in names)


def list_required_roles(options: ReadOptions) -> list[str]:
    """Return the names of the columns that `options` need."""
    return ["word", *["lemma"] * options.lemma, *["pos"] * bool(options.pos)]


def normalize_names(names: Sequence[str]) -> list[str]:
    """Return the column `names` with the standard name for each role. By default the word is first."""
    names = [name.strip("/").lower() for name in names]
    for role, synonyms in SYNONYMS.items():
        if role not in names:
            names = [role if name in synonyms else name for name in names]
    return names if "word" in names or names[0] in HEADER_NAMES else ["word", *names[1:]]


def infer_names(rows: Rows) -> list[str]:
    """Return names for up to three columns of `rows`: the lemma is the one that resembles the word in the first.

    If that is ambiguous, only the first column is named.
    """
    word_rows = [row for row in rows if len(row) > 1 and row[0][:1].isalpha()]
    names = ["word"]
    for index in range(1, max(map(len, word_rows), default=1)):
        pairs = [(row[0], row[index]) for row in word_rows if len(row) > index and row[index] not in NULL_LEMMAS]
        if sum(word[:2].lower() == cell[:2].lower() for word, cell in pairs) <= len(pairs) / 2:
            names.append("pos")
        else:
            has_tags = sum(LEMMA_WITH_TAG.fullmatch(cell) is not None for _, cell in pairs) > len(pairs) / 2
            names.append("lempos" if has_tags else "lemma")
    return names if len(set(names)) == len(names) else ["word"]


def make_columns_error(source_name: str, rows: Rows, options: ReadOptions, code: str, problem: str = "") -> InputError:
    """Return the error that asks for the roles of the columns of `rows`, with each assignment that could be right."""
    roles, column_count = list_required_roles(options), max(map(len, rows), default=1)
    columns = [[row[index] for row in rows if len(row) > index] for index in range(column_count)]
    candidates = [
        [index for index, cells in enumerate(columns) if _can_have_role(cells, role, options)] for role in roles
    ]
    candidates[0] = [0] if 0 in candidates[0] else [*candidates[0], 0]  # by convention, the word is first
    assignments = (indices for indices in product(*candidates) if len(set(indices)) == len(indices))
    readings = []
    for indices in islice(assignments, MAX_READING_COUNT):
        role_by_index = dict(zip(indices, roles, strict=True))
        description = " and ".join(
            f"the {role} column has {', '.join(list(dict.fromkeys(columns[index]))[:MAX_EXAMPLE_COUNT])}"
            for index, role in role_by_index.items()
        )
        names = ",".join(role_by_index.get(index, "other") for index in range(column_count))
        readings.append((description, {"columns": names}))
    question = t"Which column of {source_name} is the {' and which the '.join(roles[1:]) or 'word'}?{problem}"
    if not readings:
        return InputError(code, t"{question} None fits. Name the columns, as in {COLUMNS_EXAMPLE}.")
    return make_ambiguity_error(code, question, readings)


def _can_have_role(cells: list[str], role: str, options: ReadOptions) -> bool:
    """Return whether the column with `cells` could be the one named `role`."""
    if role == "pos":
        return not set(options.pos).isdisjoint(cells)
    return sum(map(str.isdigit, cells)) <= len(cells) / 2 and not NULL_LEMMAS.issuperset(cells)
