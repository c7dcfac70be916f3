"""The public function `write`, which saves data and results to files."""

from typing import Unpack

from vocabcast._utils.output_files import require_suffix, stage_output, validate_destination
from vocabcast._utils.paths import PathLike
from vocabcast.core.options import ReadKeywords, parse_read_options
from vocabcast.io.formats.registry import WRITERS
from vocabcast.io.reading.reader import Input, load_data
from vocabcast.io.tabular.csv_output import write_csv
from vocabcast.results import Result


def write(data: Input | Result, destination: PathLike, **reading: Unpack[ReadKeywords]) -> None:
    """Write data or a result's table, in the format that the suffix of `destination` names.

    Args:
        data: A result, or anything that `read` takes.
        destination: `.tfl`, `.spc` and `.vgc` are zipfR's frequency list, spectrum and growth curve; the data are
            converted if necessary. `.csv` takes them as they are, and a sample as its frequency list. Add `.gz`,
            `.bz2`, `.xz` or `.zst` to compress. `.npz` saves a counted corpus, which `read` and every command accept.
        reading: As for `read`.

    Raises:
        InputError: If `destination` has another suffix, is read-only or is an input; if the data cannot be converted
            to its format; or if the write fails. An existing file is then unchanged.

    Examples:
        >>> vc.write("novel.txt", "words.csv")
        >>> vc.write(vc.forecast("novel.txt"), "forecast.csv")
    """
    if isinstance(data, Result):
        parse_read_options(reading).reject_options(reading, "a result is already computed")
        require_suffix(destination, ".csv")
        rows = data.rows()
        header = list(dict.fromkeys(column for row in rows for column in row))
        with stage_output(destination, data.inputs) as staged_path:
            write_csv(header, (map(row.get, header) for row in rows), staged_path)
        return
    writer = WRITERS[require_suffix(destination, *WRITERS)]
    validate_destination(destination)  # before reading, which can take long
    loaded = load_data(data, reading)
    with stage_output(destination, loaded.origin.files) as staged_path:
        writer.write(loaded, staged_path)
