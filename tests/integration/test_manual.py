"""The examples in the README and the manual run, the output that they show is real, and their links resolve."""

import re
import shlex
import tomllib

import manual
import pytest
from support.example_files import write_example_files
from support.paths import REPOSITORY_ROOT

import vocabcast as vc

PAGES = [REPOSITORY_ROOT / "README.md", *sorted((REPOSITORY_ROOT / "docs").rglob("*.md"))]
NUMBER_PATTERN = re.compile(r"\d[\d,]*(?:\.\d+)?(?:e-\d+)?")
# A library's version, and with it the width of a table's rule, can differ between machines.
VERSION_OR_TABLE_RULE_PATTERN = re.compile(r"\d+\.\d+\.\d+|--+")
RELATIVE_LINK_PATTERN = re.compile(r"\]\((?P<path>[^)#:]*)#?(?P<anchor>[^):]*)\)")


def find_examples(page):
    """Yield `(language, code)` for each Python block and each `vocabcast` command of `page` that needs no cluster."""
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python":
            yield language, code
            continue
        for line in code.splitlines():
            if line.startswith("vocabcast ") and "--scheduler" not in line:
                yield language, line


def find_commands_with_output(page):
    """Return `(command, output)` for each command of `page` whose output the page shows."""
    return manual.COMMAND_WITH_OUTPUT_PATTERN.findall(page.read_text("utf-8"))


def find_links(page):
    """Yield `(target_path, anchor)` for each relative link of `page`. The anchor is empty if the link has none."""
    for path, anchor in RELATIVE_LINK_PATTERN.findall(page.read_text("utf-8")):
        yield (page.parent / path if path else page), anchor


def find_anchors(page):
    """Return the anchors that GitHub generates for the headings of `page`."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def split_words_and_numbers(output):
    """Return the words and the numbers of a command's `output`, without versions and table rules."""
    output = VERSION_OR_TABLE_RULE_PATTERN.sub("", output)
    numbers = [float(number.replace(",", "")) for number in NUMBER_PATTERN.findall(output)]
    return NUMBER_PATTERN.sub("", output).split(), numbers


def format_page_id(page):
    """Return the path of `page` relative to the repository, as a test id."""
    return page.relative_to(REPOSITORY_ROOT).as_posix()


def assert_passes_strict_mypy(scripts, cache_directory):
    """Assert that `mypy --strict` finds no error in `scripts`, without the project's own mypy configuration."""
    from mypy import api

    flags = ["--strict", "--config-file=", f"--cache-dir={cache_directory}", "--follow-imports=silent"]
    report, _, exit_status = api.run([*flags, *map(str, scripts)])
    assert exit_status == 0, report


@pytest.fixture(scope="module")
def mypy_cache_directory(tmp_path_factory):
    """One mypy cache for the module, so that the library is analysed only once."""
    return tmp_path_factory.mktemp("mypy_cache")


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if any(find_examples(page))], ids=format_page_id)
def test_examples_run_on_generated_files(page, tmp_path, monkeypatch, cli):
    write_example_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    # A page's examples run in order, because one may read a file that an earlier one wrote.
    for language, code in find_examples(page):
        if language == "sh":
            assert cli(*shlex.split(code, comments=True)[1:]).stdout
        else:
            exec(code, {})


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if find_commands_with_output(page)], ids=format_page_id)
def test_documented_output_matches_actual_output(page, shared, tmp_path, monkeypatch):
    manual.write_input_files(shared, tmp_path)
    monkeypatch.chdir(tmp_path)
    for command, documented_output in find_commands_with_output(page):
        actual_words, actual_numbers = split_words_and_numbers(manual.run_command(command))
        documented_words, documented_numbers = split_words_and_numbers(documented_output)
        assert documented_words == actual_words, command
        # The last digit of a fitted value can differ between machines.
        assert documented_numbers == pytest.approx(actual_numbers, rel=0.02, abs=1e-9), command


@pytest.mark.parametrize("page", PAGES, ids=format_page_id)
def test_linked_files_exist(page):
    assert [path for path, _ in find_links(page) if not path.exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=format_page_id)
def test_linked_headings_exist(page):
    assert [(path, anchor) for path, anchor in find_links(page) if anchor and anchor not in find_anchors(path)] == []


@pytest.mark.parametrize("module", [vc, vc.models, vc.measures, vc.plots], ids=lambda module: module.__name__)
def test_api_reference_lists_every_public_name(module):
    api_text = "".join(page.read_text("utf-8") for page in PAGES if page.parent.name == "api")
    missing_names = [
        name for name in module.__all__ if not re.search(rf"(?m)^::: {module.__name__}\.{name}\b", api_text)
    ]
    assert missing_names == []


def test_site_navigation_lists_every_page():
    config = tomllib.loads((REPOSITORY_ROOT / "zensical.toml").read_text("utf-8"))
    listed_pages = re.findall(r"[\w/-]+\.md", str(config["project"]["nav"]))
    assert {manual.DOCS_DIRECTORY / path for path in listed_pages} == set(manual.DOCS_DIRECTORY.rglob("*.md"))


@pytest.mark.slow
def test_python_examples_pass_strict_mypy(tmp_path, mypy_cache_directory):
    scripts = []
    for page in PAGES:
        module_prefix = re.sub(r"\W", "_", format_page_id(page))
        python_blocks = [code for language, code in find_examples(page) if language == "python"]
        for index, code in enumerate(python_blocks):
            script = tmp_path / f"{module_prefix}_{index}.py"
            script.write_text(code, "utf-8")
            scripts.append(script)
    assert_passes_strict_mypy(scripts, mypy_cache_directory)


@pytest.mark.slow
def test_forecast_for_one_size_is_typed_as_float(tmp_path, mypy_cache_directory):
    script = tmp_path / "forecast_type.py"
    script.write_text(
        "import vocabcast as vc\nfrom typing import assert_type\nassert_type(vc.forecast('a').types.estimate, float)"
    )
    assert_passes_strict_mypy([script], mypy_cache_directory)


@pytest.mark.slow
def test_results_of_read_and_count_need_no_narrowing(tmp_path, mypy_cache_directory):
    script = tmp_path / "read_types.py"
    script.write_text("import vocabcast as vc\nvc.count('a').frequencies.most_common(3)\nvc.read('a').shuffle_tokens()")
    assert_passes_strict_mypy([script], mypy_cache_directory)
