"""Fixtures that test modules share, and the settings of Hypothesis and Matplotlib."""

import json
import os
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from hypothesis import settings
from support.corpora import make_uneven_texts, write_corpus_layouts, write_large_corpus
from support.samples import make_clustered_sample, make_zipf_sample

import vocabcast as vc
from vocabcast.cli import app
from vocabcast.text.counting import indexing

os.environ.setdefault("MPLBACKEND", "agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Return the directory of real texts and reference values. Skip the test if `VOCABCAST_DATA` is unset.

    These data are not distributed with the project.
    """
    if not os.environ.get("VOCABCAST_DATA"):
        pytest.skip("set VOCABCAST_DATA to the directory that contains data/ and reference/")
    return Path(os.environ["VOCABCAST_DATA"])


@pytest.fixture(scope="session")
def reference(shared):
    """Return a function that loads the reference values in `reference/<name>.json`."""
    return lambda name: json.loads((shared / "reference" / f"{name}.json").read_text())


@pytest.fixture(scope="session")
def reference_spectrum(shared):
    """Return a function that reads the frequency spectrum in `reference/spectra/<name>.spc`."""
    return lambda name: vc.read(shared / "reference/spectra" / f"{name}.spc")


@pytest.fixture(scope="session")
def sample():
    """Return 30,000 tokens drawn independently from a Zipf-Mandelbrot distribution, in 30 documents."""
    return make_zipf_sample()


@pytest.fixture(scope="session")
def clustered():
    """Return 100 documents of 300 integer tokens, in which types cluster within documents."""
    return make_clustered_sample()


@pytest.fixture(scope="session")
def large_corpus(tmp_path_factory):
    """Return a read-only directory with 600,000 tokens in `a.txt`, `b.jsonl` and `c.txt.gz`."""
    directory = tmp_path_factory.mktemp("corpus")
    write_large_corpus(directory)
    return directory


@pytest.fixture(scope="session")
def uneven_texts():
    """Return texts of very unequal lengths, with 600,000 tokens in total."""
    return make_uneven_texts()


@pytest.fixture(scope="session")
def corpus_layouts(uneven_texts, tmp_path_factory):
    """Return a read-only directory that stores `uneven_texts` under each name in `support.corpora.LAYOUT_NAMES`."""
    directory = tmp_path_factory.mktemp("corpora")
    write_corpus_layouts(directory, uneven_texts)
    return directory


@pytest.fixture
def book(tmp_path, sample):
    """Return the path of `book.txt` in `tmp_path`, which contains the tokens of `sample` as one document."""
    path = tmp_path / "book.txt"
    path.write_text(" ".join(sample))
    return path


@pytest.fixture
def cli(monkeypatch):
    """Return a function that runs the command-line interface in this process."""
    errors, invoke = [], click.Group.invoke

    def record_error(group, context):
        """Invoke the command, and keep the `VocabcastError` that the top-level group converts to an exit status."""
        try:
            return invoke(group, context)
        except vc.VocabcastError as error:
            errors.append(error)
            raise

    monkeypatch.setattr(click.Group, "invoke", record_error)

    def run_command(*arguments, status=0, stdin=None):
        """Run the command in `arguments`, assert its exit `status` unless that is None, and return Click's result."""
        result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert status in (result.exit_code, None), result.output
        result.error = errors.pop() if errors else None
        return result

    return run_command


@pytest.fixture
def cli_json(cli):
    """Return a function that runs a command as `cli` does, with `--json`, and returns the parsed output."""
    return lambda *arguments, **options: json.loads(cli(*arguments, "--json", **options).stdout)


@pytest.fixture
def write_file(tmp_path):
    """Return a function that creates a file under `tmp_path`."""

    def write_content(content, name="text.txt"):
        """Write `content`, text or bytes, to the relative path `name`, and return the absolute path."""
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_content


@pytest.fixture(params=["python", pytest.param("compiled", marks=pytest.mark.slow)])
def counting_engine(request, monkeypatch):
    """The name of each counting engine in turn, with the size threshold set so that a short text uses it."""
    if request.param == "compiled":
        monkeypatch.setattr(indexing, "JIT_MIN_BYTES", 1)
    return request.param
