"""Validation of output paths, and atomic writing of one file or of several."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TextIO

from vocabcast._utils.paths import PathLike, get_format_suffix
from vocabcast._utils.signals import unwind_on_termination
from vocabcast._utils.urls import require_local_path
from vocabcast.exceptions import InputError

WRITE_PERMISSION_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class _Transaction(ExitStack):
    """The files that are staged for renaming. Leaving the context deletes their temporary directories."""

    def __init__(self) -> None:
        super().__init__()
        self.staged_paths: dict[Path, Path] = {}
        """The complete temporary file for each destination."""

    def commit_files(self) -> None:
        """Rename each staged file to its destination. If one fails or is interrupted, restore the earlier ones."""
        with ExitStack() as rollback:
            for path, staged_path in self.staged_paths.items():
                with _translate_os_error(path):
                    if path.exists():
                        staged_path.chmod(stat.S_IMODE(path.stat().st_mode))
                        backup_path = staged_path.with_name(".backup")
                        with suppress(OSError):  # a file system without hard links has no rollback
                            backup_path.hardlink_to(path)
                            rollback.callback(backup_path.replace, path)
                    else:
                        rollback.callback(path.unlink, missing_ok=True)
                    staged_path.replace(path)
            rollback.pop_all()


_active_transaction = ContextVar[_Transaction | None]("active_transaction", default=None)


@contextmanager
def open_transaction() -> Iterator[_Transaction]:
    """Defer the renames of `stage_output` to the end of the `with` block, so that it writes all files or none.

    A nested block joins the outer one.
    """
    if transaction := _active_transaction.get():
        yield transaction
        return
    with unwind_on_termination(), _Transaction() as transaction, _active_transaction.set(transaction):
        yield transaction
        transaction.commit_files()


@contextmanager
def _translate_os_error(destination: PathLike) -> Iterator[None]:
    """Convert an `OSError` in the `with` block to an `InputError` that names `destination`."""
    try:
        yield
    except OSError as error:
        raise InputError("write_failed", t"Cannot write {destination}: {error.strerror or error}.") from error


def validate_destination(destination: PathLike, inputs: Iterable[Path] = ()) -> Path:
    """Return the real path of `destination`. Raise `InputError` if it cannot be written, or is one of `inputs`."""
    require_local_path(destination, "An output")
    path = Path(os.path.realpath(os.path.expanduser(destination)))  # noqa: PTH111 (Path raises for an unknown ~user)
    prefix = t"Cannot write {destination}:"
    with _translate_os_error(destination):
        if not path.parent.is_dir():
            raise InputError("output_directory_not_found", t"{prefix} the directory {path.parent} does not exist.")
        if not os.access(path.parent, os.W_OK):
            raise InputError("output_read_only", t"{prefix} the directory {path.parent} is read-only. Choose another.")
        if not path.exists():
            return path
        if not path.is_file():
            raise InputError("output_not_regular_file", t"{prefix} it is not a regular file. Choose another name.")
        if any(input_path.exists() and path.samefile(input_path) for input_path in inputs):
            raise InputError("output_is_input", t"{prefix} it is an input, or is among them. Choose another name.")
        # A rename ignores the file's permissions, and `os.access` ignores its mode bits for root.
        if not (path.stat().st_mode & WRITE_PERMISSION_BITS and os.access(path, os.W_OK)):
            raise InputError("output_read_only", t"{prefix} it is read-only. Make it writable, or choose another name.")
    return path


def require_suffix(destination: PathLike, *allowed: str) -> str:
    """Return the format suffix of `destination`, or raise `InputError` unless it is in `allowed`.

    A compression suffix may follow any but `.npz`.
    """
    require_local_path(destination, "An output")
    suffix = get_format_suffix(destination)
    if suffix not in allowed or (suffix == ".npz" and Path(destination).suffix.lower() != suffix):
        message = t"Cannot write {destination}: its name must end in {' or '.join(allowed)}."
        raise InputError("unsupported_output_suffix", message)
    return suffix


@contextmanager
def stage_output(destination: PathLike, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a temporary path, which is renamed to `destination` only if the `with` block completes."""
    from tempfile import TemporaryDirectory  # slow to import, and the command line loads this module at start-up

    path = validate_destination(destination, inputs)
    with open_transaction() as transaction, _translate_os_error(destination):
        directory = transaction.enter_context(TemporaryDirectory(dir=path.parent, prefix=".vocabcast-"))
        staged_path = Path(directory, Path(destination).name)
        yield staged_path
        transaction.staged_paths[path] = staged_path


@contextmanager
def open_text_output(destination: PathLike, inputs: Iterable[Path] = ()) -> Iterator[TextIO]:
    """Yield a text stream, whose content replaces `destination` only if the `with` block completes."""
    with stage_output(destination, inputs) as staged_path, open_compressed_text(staged_path) as stream:
        yield stream


@contextmanager
def open_compressed_text(path: Path) -> Iterator[TextIO]:
    """Yield a UTF-8 stream that writes to `path`, with the compression that its suffix names, if any."""
    from xopen import xopen

    with xopen(path, "wb", threads=0) as binary_stream:
        stream = io.TextIOWrapper(binary_stream, "utf-8", errors="backslashreplace", newline="")
        yield stream
        stream.detach()
