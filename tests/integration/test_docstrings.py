"""Every public docstring documents its parameters and has an example that runs."""

import dataclasses
import doctest
import inspect
import re

import pytest
from support.citations import find_citations, find_references
from support.example_files import write_example_files

import vocabcast as vc
from vocabcast.analysis.diagnostics.available_vocabulary import AvailableVocabulary
from vocabcast.analysis.diagnostics.burstiness import Burstiness
from vocabcast.analysis.diagnostics.randomness import NonRandomness
from vocabcast.analysis.diagnostics.vocabulary_index import VocabularyIndex
from vocabcast.analysis.diagnostics.zipf import ZipfIndices
from vocabcast.stats.measure_registry import MEASURES


def collect_public_objects():
    """Return the public functions and classes, except exceptions, by qualified name."""
    exports = [getattr(module, name) for module in (vc, vc.models, vc.plots) for name in module.__all__]
    diagnostic_classes = [AvailableVocabulary, Burstiness, NonRandomness, VocabularyIndex, ZipfIndices]
    unwrapped_measures = [getattr(measure.function, "func", measure.function) for measure in MEASURES.values()]
    named_measures = [function for function in unwrapped_measures if function and ".measures." in function.__module__]
    unregistered_measures = [vc.measures.richness.coverage, vc.measures.species.interval]
    return {
        f"{member.__module__}.{member.__name__}": member
        for member in (*exports, *diagnostic_classes, *named_measures, *unregistered_measures)
        if callable(member) and not (inspect.isclass(member) and issubclass(member, Exception))
    }


def list_parameter_names(member):
    """Return the fields or parameters that the docstring of the class or function `member` must document."""
    if dataclasses.is_dataclass(member):
        return [field.name for field in dataclasses.fields(member)]
    if inspect.isclass(member):
        return getattr(member, "_fields", ())
    names = list(inspect.signature(member).parameters)
    if ".measures." in member.__module__:
        return names[1:]  # The first parameter of every measure is the data.
    return names


PUBLIC_OBJECTS = collect_public_objects()


@pytest.fixture(scope="module")
def example_directory(tmp_path_factory):
    """Return a directory with the input files that the examples name."""
    directory = tmp_path_factory.mktemp("examples")
    write_example_files(directory)
    return directory


@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_docstring_documents_every_parameter(name):
    docstring = inspect.getdoc(PUBLIC_OBJECTS[name])
    documented_names = ", ".join(re.findall(r"(?m)^    ([\w, ]+): ", docstring)).split(", ")
    assert set(list_parameter_names(PUBLIC_OBJECTS[name])) <= set(documented_names)


@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_docstring_citations_have_references(name):
    docstring = inspect.getdoc(PUBLIC_OBJECTS[name])
    assert len(find_references(docstring)) == len(find_citations(docstring))


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_docstring_example_runs(name, example_directory, monkeypatch):
    monkeypatch.chdir(example_directory)
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC_OBJECTS[name]), {"vc": vc}, name, None, 0)
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("name", vc.models.FAMILIES)
def test_model_docstring_has_formula_and_citation(name):
    description = inspect.getdoc(vc.models.FAMILIES[name]).partition("Attributes:")[0]
    assert re.search(r"\b[VP] = ", description)
    assert find_references(description)


def test_random_seed_parameter_is_never_named_seed():
    functions = filter(inspect.isfunction, PUBLIC_OBJECTS.values())
    assert not [function for function in functions if "seed" in inspect.signature(function).parameters]


@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_public_method_has_inspectable_signature(name):
    for method_name, method in inspect.getmembers(PUBLIC_OBJECTS[name], inspect.isfunction):
        assert method_name.startswith("_") or inspect.signature(method)
