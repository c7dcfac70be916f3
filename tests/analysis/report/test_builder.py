"""The HTML page that `report` writes."""

import json
import os
import shutil
import subprocess

import lxml.html
import numpy as np
import pytest
from support.errors import raises_code
from support.example_files import make_prose

import vocabcast as vc

pytestmark = pytest.mark.slow

MARKUP_NAME = "<script>document.title='ran'<\\script>$x^$"
MARKUP_TOKEN = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def page_path(tmp_path_factory, clustered):
    """Return the path of a report on a file named `MARKUP_NAME`, in which `MARKUP_TOKEN` is frequent and bursty."""
    directory = tmp_path_factory.mktemp("report")
    words = [f"w{type_id}" for type_id in clustered]
    words[20_000:21_000] = [word for index in range(500) for word in (MARKUP_TOKEN, f"new{index}")]
    text_path = directory / f"{MARKUP_NAME}.txt"
    text_path.write_text(" ".join(words))
    vc.report(text_path, directory / "report.html", tokenizer="whitespace")
    return directory / "report.html"


@pytest.fixture(scope="module")
def page(page_path):
    """Return the root element of the report at `page_path`."""
    return lxml.html.parse(page_path).getroot()


@pytest.fixture
def nested_directory(write_file, tmp_path):
    """Return a directory named `private` with two texts in each of 1990/dem, 1990/rep, 2000/dem and 2000/rep."""
    for index, subdirectory in enumerate(("1990/dem", "1990/rep", "2000/dem", "2000/rep") * 2):
        write_file(make_prose(600, index), f"private/{subdirectory}/{index // 4}.txt")
    return tmp_path / "private"


def test_forecast_is_first_section(page):
    assert "expect about" in page.body[1].text_content()


def test_references_are_last_section(page):
    assert "Evert, S. (2004)" in page.body[-1].text_content()


def test_page_has_every_figure(page):
    assert len(page.findall(".//img")) == 7


def test_page_has_no_external_link(page):
    assert all(link.startswith(("data:", "#")) for _, _, link, _ in page.iterlinks())


def test_page_omits_input_directory(page_path):
    assert str(page_path.parent) not in page_path.read_text()


def test_every_section_starts_with_explanation(page):
    assert all(section.find("p").get("class") == "explanation" for section in page.findall(".//section[@id]"))


@pytest.mark.parametrize("expected", ["whitespace", "vocabcast", "pitman-yor", "mtld"])
def test_page_names_tokenizer_program_models_and_measures(page, expected):
    assert expected in page.body.text_content()


@pytest.mark.parametrize("markup", [MARKUP_TOKEN, MARKUP_NAME], ids=["token", "file name"])
def test_markup_is_shown_as_text(page, markup):
    assert markup in page.body.text_content()


def test_browser_does_not_execute_markup(page_path, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs Chromium on the PATH")
    flags = ["--headless", "--disable-gpu", "--disable-quic", f"--user-data-dir={tmp_path}"]
    flags += ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root without this flag.
    command = [browser, *flags, "--dump-dom", page_path.as_uri()]
    process = subprocess.run(command, capture_output=True, check=True, timeout=120)
    rendered_page = lxml.html.fromstring(process.stdout.decode())
    assert not rendered_page.findall(".//script")
    assert MARKUP_NAME in rendered_page.findtext(".//title")


def test_undefined_analysis_is_explained(cli, tmp_path):
    cli("report", "--example", "shakespeare", "--output", tmp_path / "a.html")
    assert "it needs the tokens in order" in (tmp_path / "a.html").read_text()


def test_groups_with_same_directory_name_include_parent(nested_directory, tmp_path):
    vc.report(nested_directory, tmp_path / "a.html", by="folder", models=["heaps"])
    html = (tmp_path / "a.html").read_text()
    for name in ("1990/dem", "2000/dem", "2000/rep"):
        assert f">{name}<" in html


def test_file_names_are_shortest_unique_path_suffixes(nested_directory, write_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = [nested_directory / "1990/dem/0.txt", nested_directory / "1990/rep/0.txt", "private/2000/dem/1.txt"]
    vc.report(paths, "a.html", models=["heaps"], stopwords=write_file("a", "private/stop.txt"))
    html = (tmp_path / "a.html").read_text()
    assert "dem/0.txt, rep/0.txt, 1.txt" in html
    assert "private" not in html


def test_multiple_texts_share_figures(tmp_path, sample, clustered):
    vc.report({"one": sample, "two": clustered}, tmp_path / "a.html", models=["heaps"])
    titles = [image.get("alt") for image in lxml.html.parse(tmp_path / "a.html").iterfind(".//img")]
    assert titles[0] == "Observed (solid) and forecast (dashed)"
    assert "Zipf's first law" in titles


@pytest.mark.parametrize("period", [0, float("nan"), float("inf")])
def test_report_raises_on_invalid_period(book, tmp_path, period):
    with raises_code("invalid_period"):
        vc.report(book, tmp_path / "report.html", period=period)


@pytest.mark.slow
def test_report_prints_reading_notes_to_standard_error(cli, write_file, tmp_path):
    path = write_file("id,text\n1,one two two\n2,three four four\n", "letters.csv")
    result = cli("report", path, "--output", tmp_path / "page.html", "--json")
    notes = json.loads(result.stdout)["notes"]
    assert notes
    assert result.stderr.splitlines() == [f"Note: {note}" for note in notes]


@pytest.mark.slow
def test_matrix_report_has_species_measures_and_no_test_of_order(tmp_path):
    counts = np.random.default_rng(0).poisson(np.geomspace(0.02, 3, 60), (10, 60))
    vc.report(counts, tmp_path / "report.html", format="matrix", models=["heaps"])
    page = (tmp_path / "report.html").read_text()
    assert [name for name in ("hill_1", "chao1_lower", "chao2_upper") if name not in page] == []
    assert [text for text in ("mtld", "yule_k", "Is the order random?") if text in page] == []
