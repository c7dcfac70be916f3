"""Run the accuracy studies: in `studies/`, run `python -m accuracy WORK DATA_DIRECTORY`.

WORK is as for `calibration.build`. DATA_DIRECTORY holds the other texts, in `data/` and `reference/`. Every forecast is
saved in `output/`, and the tables in the manual's page on accuracy are rewritten.
"""

import argparse
import re
from pathlib import Path

import pandas as pd

from accuracy.tables import render_tables
from accuracy.tasks import STUDIES, RunOptions, run_tasks

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "output"
PAGE_PATH = Path(__file__).parents[2] / "docs/validation/accuracy.md"


def main() -> None:
    """Run the selected studies, print the tables and, unless this is a trial, write them to the manual."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work_directory", metavar="WORK", type=Path)
    parser.add_argument("data_directory", metavar="DATA_DIRECTORY", type=Path)
    parser.add_argument("--only", nargs="*", choices=STUDIES, default=STUDIES, help="reuse the other studies' results")
    parser.add_argument("--trial", action="store_true", help="skip the named models and the held-out corpora")
    parser.add_argument("--against", type=Path, help="another calibration, to score on the same samples")
    arguments = parser.parse_args()
    options = RunOptions(arguments.work_directory, arguments.data_directory, not arguments.trial, arguments.against)
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    suffix = "-trial" if arguments.trial else ""
    paths = {name: OUTPUT_DIRECTORY / f"{name}{suffix}.parquet" for name in STUDIES}
    for name in arguments.only:
        run_tasks(STUDIES[name](options)).to_parquet(paths[name])
    results = {name: pd.read_parquet(path) for name, path in paths.items() if path.exists()}
    print(*(f"{name}\n\n{table}\n" for name, table in render_tables(results).items()), sep="\n")
    if not arguments.trial:
        page = PAGE_PATH.read_text("utf-8")
        published = {name: cases[cases.model != "against"] for name, cases in results.items()}
        for name, table in render_tables(published).items():
            page = re.sub(rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", f"\n{table}\n\n", page, count=1)
        PAGE_PATH.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
