"""Time each book format and each language against its library alone: `python books.py BOOKS TEXTS`.

BOOKS is an output directory of `studies/book_formats.py`. TEXTS is a directory with a few megabytes of prose in each
of `zh.txt`, `ja.txt`, `th.txt`, `fr.txt`, `de.txt` and `ru.txt`. Formats and languages are timed in this process, with
the libraries already imported.
"""

import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
from functools import partial
from pathlib import Path

from common import VOCABCAST, print_table, run_process, time_call
from corpora import read_novels, split_text, write_text_files

import vocabcast as vc
from vocabcast._utils import parallel
from vocabcast.text.tokenization import lemmatization as lemmas


def read_with_pdfium(path):
    """Return the text of each page of the PDF at `path`."""
    import pypdfium2

    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def read_with_python_docx(path):
    """Return the text of each paragraph of the Word document at `path`."""
    import docx

    return [paragraph.text for paragraph in docx.Document(path).paragraphs]


def read_with_odfdo(path):
    """Return the body text of the OpenDocument file at `path`."""
    import odfdo

    return odfdo.Document(path).body.text_recursive


def read_with_selectolax(path):
    """Return the text of each HTML member of the EPUB at `path`."""
    from selectolax.lexbor import LexborHTMLParser

    with zipfile.ZipFile(path) as book:
        return [LexborHTMLParser(book.read(name)).text() for name in book.namelist() if name.endswith("html")]


def read_with_webvtt(path):
    """Return the text of each cue of the WebVTT file at `path`."""
    import webvtt

    return [cue.text for cue in webvtt.read(str(path))]


def read_with_pympi(path):
    """Return the annotations in the default tier of the ELAN file at `path`."""
    import pympi

    return pympi.Eaf(str(path)).get_annotation_data_for_tier("default")


def read_with_zipfile(path):
    """Return the bytes of each member of the zip archive at `path`."""
    with zipfile.ZipFile(path) as archive:
        return list(map(archive.read, archive.infolist()))


def read_with_tarfile(path):
    """Return the bytes of each regular file in the tar archive at `path`."""
    with tarfile.open(path) as archive:
        return [archive.extractfile(member).read() for member in archive if member.isfile()]


def write_transcripts(text, directory):
    """Write `text`, at eight words a second, to `a.vtt` (WebVTT) and `a.eaf` (ELAN) in `directory`."""
    import pympi

    lines = re.findall(r"(?:\S+\s+){1,8}", text.replace("\n", " "))
    times = [f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}.000" for second in range(len(lines) + 1)]
    cues = (f"{times[second]} --> {times[second + 1]}\n{line}\n\n" for second, line in enumerate(lines))
    (directory / "a.vtt").write_text("WEBVTT\n\n" + "".join(cues))
    transcript = pympi.Eaf()
    for second, line in enumerate(lines):
        transcript.add_annotation("default", 1000 * second, 1000 * second + 900, line)
    transcript.to_file(str(directory / "a.eaf"))


def benchmark_formats(book_directory, temp_directory):
    """Print the time of `vc.count` on each format, relative to the time that the format's library takes to parse it.

    No parser counts words, so the last column adds the time to count the same words as plain text to the library's.
    """
    book_path = book_directory / "book.txt"
    write_transcripts(book_path.read_text(), temp_directory)
    corpus_path = write_text_files(temp_directory / "texts", split_text(split_text(read_novels(), 4)[1], 2000))
    cases = {
        "PDF": (book_directory / "office/hyphenated.pdf", read_with_pdfium, book_path),
        "Word": (book_directory / "office/pandoc.docx", read_with_python_docx, book_path),
        "OpenDocument": (book_directory / "office/pandoc.odt", read_with_odfdo, book_path),
        "EPUB": (book_directory / "pandoc.epub", read_with_selectolax, book_path),
        "WebVTT": (temp_directory / "a.vtt", read_with_webvtt, book_path),
        "ELAN": (temp_directory / "a.eaf", read_with_pympi, book_path),
        "zip": (shutil.make_archive(temp_directory / "a", "zip", corpus_path), read_with_zipfile, corpus_path),
        "tar.gz": (shutil.make_archive(temp_directory / "a", "gztar", corpus_path), read_with_tarfile, corpus_path),
    }
    rows = []
    for name, (path, read_file, plain_text_path) in cases.items():
        seconds = time_call(partial(vc.count, path), 7)
        library_seconds = time_call(partial(read_file, path), 7)
        counting_seconds = time_call(partial(vc.count, plain_text_path), 7)
        row = {"format": name, "library": read_file.__name__.removeprefix("read_with_"), "ours, s": seconds}
        row |= {"library, s": library_seconds, "counting, s": counting_seconds, "ratio": seconds / library_seconds}
        rows.append(row | {"with counting": seconds / (library_seconds + counting_seconds)})
    print_table(rows)


def segment_with_icu(language, text):
    """Return the segments of `text` between ICU's word boundaries for `language`."""
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(text, language))


def segment_with_sudachi(_language, text):
    """Return Sudachi's tokens for each piece of up to 4,000 characters of the Japanese `text`."""
    from sudachipy import Dictionary

    tokenize = Dictionary().tokenizer("A").tokenize
    return [[morpheme.surface() for morpheme in tokenize(line)] for line in re.findall(".{1,4000}", text)]


def lemmatize_with_simplemma(language, text):
    """Return simplemma's lemma for each token of `text` in `language`."""
    import simplemma

    return list(simplemma.Lemmatizer().get_lemmas_in_text(text, language))


def count_uncached(path, **options):
    """Call `vc.count` on `path` with `options`, after clearing the cached lemmatizers."""
    lemmas.load_lemmatizer.cache_clear()
    vc.count(path, **options)


def benchmark_languages(text_directory):
    """Print the time of `vc.count` on each language, on all cores and on one, relative to the library's time."""
    rows, pool_start_delay = [], parallel.POOL_START_DELAY_SECONDS
    libraries = {"zh": segment_with_icu, "th": segment_with_icu, "ja": segment_with_sudachi}
    libraries |= dict.fromkeys(("fr", "de", "ru"), lemmatize_with_simplemma)
    for language, process_text in libraries.items():
        path = text_directory / f"{language}.txt"
        count_file = partial(count_uncached, path, language=language, lemma=process_text is lemmatize_with_simplemma)
        library_seconds = time_call(partial(process_text, language, path.read_text()))
        parallel_ratio = time_call(count_file) / library_seconds
        parallel.POOL_START_DELAY_SECONDS = float("inf")  # the process pool never starts
        serial_ratio = time_call(count_file) / library_seconds
        parallel.POOL_START_DELAY_SECONDS = pool_start_delay
        row = {"language": language, "MB": path.stat().st_size / 1e6, "library, s": library_seconds}
        rows.append(row | {"ratio": parallel_ratio, "on one core": serial_ratio})
    print_table(rows)


def benchmark_many_files(book_directory, temp_directory):
    """Print the time of a `vocabcast count` process on a directory of many books, on one core and on all cores."""
    rows = []
    for file_name, copy_count in (("hyphenated.pdf", 16), ("pandoc.docx", 300)):
        directory = temp_directory / file_name.replace(".", "-")
        directory.mkdir()
        for index in range(copy_count):
            shutil.copy(book_directory / "office" / file_name, directory / f"{index}-{file_name}")
        serial_seconds = run_process(["taskset", "-c", "0", *VOCABCAST, "count", directory]).seconds
        parallel_seconds = run_process([*VOCABCAST, "count", directory]).seconds
        row = {"files": f"{copy_count} of {file_name}", "one core, s": serial_seconds, "all cores, s": parallel_seconds}
        rows.append(row | {"ratio": serial_seconds / parallel_seconds})
    print_table(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        benchmark_formats(Path(sys.argv[1]), Path(temp_directory))
        benchmark_languages(Path(sys.argv[2]))
        benchmark_many_files(Path(sys.argv[1]), Path(temp_directory))
