"""Join the columns that `type_column` or `count_column` lists, such as `genus,species` or `males,females`."""

from vocabcast.io.tabular.delimited_rows import Rows
from vocabcast.io.tabular.layout import Layout


def join_columns(rows: Rows, layout: Layout) -> Rows:
    """Return `rows`, with the joined cells of each role in the first of its columns."""
    for role, column in layout.roles.items():
        if column.joined_positions:
            rows = _iter_joined_rows(rows, column.positions, is_type=role == "type")
    return rows


def _iter_joined_rows(rows: Rows, positions: tuple[int, ...], is_type: bool) -> Rows:
    """Yield `rows` with the cells at `positions` joined by spaces if they are a type, or else added."""
    for line, row in rows:
        cells, joined_row = [row[position].strip() for position in positions], list(row)
        joined_row[positions[0]] = " ".join(filter(None, cells)) if is_type else _add_counts(cells)
        yield line, joined_row


def _add_counts(cells: list[str]) -> str:
    """Return the sum of `cells`. Unless all are plain integers, return text that is reported as an invalid count."""
    if all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return str(sum(map(int, cells)))
    return " + ".join(cells) if any(cells) else ""
