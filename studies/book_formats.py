"""Convert a book to every format and compare counts.

Run `python studies/book_formats.py BOOK.txt[.gz] LANGUAGE [DIRECTORY]`.

The converted files are kept in DIRECTORY, if given. Requires Pandoc, python-docx, and LibreOffice with the
hyphenation patterns of LANGUAGE.
"""

import subprocess
import sys
import tempfile
from html import escape
from pathlib import Path

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from tabulate import tabulate

import vocabcast as vc
from vocabcast.io.gutenberg import strip_boilerplate
from vocabcast.io.sources import Source

RUNNING_HEAD = "A Running Head"


def write_all_formats(book_path: Path, language: str, directory: Path) -> dict[str, Path]:
    """Write the plain-text book at `book_path` to `directory` in every format, and return the paths by label."""
    book = b"".join(strip_boilerplate(Source.from_path(book_path).iter_chunks("utf-8"), lambda _: None)).decode()
    separator = "\n\n" if book.count("\n\n") > 100 else "\n"
    paragraphs = [" ".join(part.split()) for part in book.replace("\r", "").split(separator) if part.strip()]
    paths = {"text": directory / "book.txt"}
    paths["text"].write_text("\n\n".join(paragraphs), "utf-8")
    # Every tenth paragraph becomes a chapter heading if it is short.
    tags = ["h1" if index % 10 == 0 and len(text) < 40 else "p" for index, text in enumerate(paragraphs)]
    html_path = directory / "source.html"
    body = "\n".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in zip(tags, paragraphs, strict=True))
    html_path.write_text(body, "utf-8")
    for extension in ("html", "epub", "docx", "odt"):
        paths[f"{extension}, by Pandoc"] = output_path = directory / f"pandoc.{extension}"
        toc_options = ["--toc"] if extension == "epub" else []
        metadata_options = ["-M", f"lang={language}", "-M", "pagetitle=A" if extension == "html" else "title=A"]
        subprocess.run(["pandoc", "-s", html_path, *toc_options, *metadata_options, "-o", output_path], check=True)
    docx_path, office_directory = paths["docx, by Pandoc"], directory / "office"
    hyphenated_path = _typeset_document(docx_path, directory / "hyphenated.docx")
    for extension in ("odt", "docx", "epub", "pdf"):
        paths[f"{extension}, by LibreOffice"] = _convert_document(docx_path, extension, office_directory)
    paths["pdf, hyphenated, with heads"] = _convert_document(hyphenated_path, "pdf", office_directory)
    return paths


def _typeset_document(docx_path: Path, output_path: Path) -> Path:
    """Copy `docx_path` with A5 pages, hyphenation, a running head and page numbers, and return `output_path`."""
    document = docx.Document(str(docx_path))
    document.settings.element.append(OxmlElement("w:autoHyphenation"))
    section = document.sections[0]
    section.page_width, section.page_height = docx.shared.Mm(148), docx.shared.Mm(210)
    section.header.paragraphs[0].text = RUNNING_HEAD
    section.footer.paragraphs[0].text = "Page "
    section.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    document.save(str(output_path))
    return output_path


def _convert_document(path: Path, extension: str, output_directory: Path) -> Path:
    """Convert `path` to the format `extension` with LibreOffice, and return the new path in `output_directory`."""
    options = ["--headless", "--convert-to", extension, "--outdir", str(output_directory)]
    subprocess.run(["soffice", *options, path], check=True, capture_output=True)
    return output_directory / f"{path.stem}.{extension}"


def main(book_path: str, language: str, output_directory: str | None = None) -> None:
    """Print the token and type counts of the book in each format, and their differences from the plain text's."""
    with tempfile.TemporaryDirectory() as temp_directory:
        paths = write_all_formats(Path(book_path), language, Path(output_directory or temp_directory))
        counts_by_format = {label: vc.count(path) for label, path in paths.items()}
    expected = counts_by_format["text"]
    rows = [
        {
            "format": label,
            "tokens": counts.n_tokens,
            "types": counts.n_types,
            "tokens, %": 100 * (counts.n_tokens / expected.n_tokens - 1),
            "types, %": 100 * (counts.n_types / expected.n_types - 1),
        }
        for label, counts in counts_by_format.items()
    ]
    print(tabulate(rows, "keys", "github", floatfmt="+.3f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
