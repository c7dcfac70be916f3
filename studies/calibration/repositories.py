"""Clone git repositories and read their files at a pinned commit."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from calibration.manifest import ManifestEntry

DEFAULT_HOST = "https://github.com"
FILE_SIZE_LIMIT = 4 << 20
"""Files of this many bytes or more are skipped, because some mirrors lack them."""
GIT_LOG_OPTIONS = {
    "commit messages": ["--format=%x00%B"],
    "changed paths": ["--format=%x00", "--name-only", "--no-renames"],
}
"""The options of `git log` for each reader that reads the history instead of files."""


def ensure_clone(entry: ManifestEntry, clones_directory: Path, host: str = DEFAULT_HOST) -> Path:
    """Return `clones_directory/OWNER/NAME`, first fetching the commit of `entry` from `host` if it is missing."""
    directory = clones_directory / entry.repository
    if not directory.exists():
        directory.mkdir(parents=True)
        _run_git(directory, "init", "--bare", "--quiet")
    needs_history, url = entry.reader in GIT_LOG_OPTIONS, f"{host}/{entry.repository}"
    if subprocess.run(["git", "-C", directory, "cat-file", "-e", entry.commit], capture_output=True).returncode != 0:
        depth_options = [] if needs_history else ["--depth=1"]
        _run_git(directory, "fetch", "--quiet", *depth_options, url, entry.commit)
    elif needs_history and _run_git(directory, "rev-parse", "--is-shallow-repository").strip() == b"true":
        _run_git(directory, "fetch", "--quiet", "--unshallow", url, entry.commit)
    return directory


def read_pinned_files(entry: ManifestEntry, clone_directory: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each file that `entry` selects, in natural sort order."""
    if entry.reader in GIT_LOG_OPTIONS:
        log = ["-c", "core.quotePath=false", "log", "--no-merges", "--reverse", "--no-color", "--no-show-signature"]
        yield "history", _run_git(clone_directory, *log, *GIT_LOG_OPTIONS[entry.reader], entry.commit)
        return
    listing = _run_git(clone_directory, "ls-tree", "-rz", entry.commit)
    rows = (row.decode().partition("\t") for row in listing.split(b"\0"))
    blob_ids = {path: info.split()[2] for info, _, path in rows if "blob" in info and re.search(entry.paths, path)}
    command = ["git", "-C", str(clone_directory), "cat-file", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as git:
        assert git.stdin and git.stdout
        for path in sorted(blob_ids, key=_make_natural_sort_key):
            git.stdin.write(f"{blob_ids[path]}\n".encode())
            git.stdin.flush()
            size = git.stdout.readline().split()[-1]
            if size != b"missing" and len(content := git.stdout.read(int(size) + 1)[:-1]) < FILE_SIZE_LIMIT:
                yield path, content


def _run_git(directory: Path, *arguments: str) -> bytes:
    """Run git with `arguments` in `directory`, and return its standard output."""
    return subprocess.run(["git", "-C", directory, *arguments], stdout=subprocess.PIPE, check=True).stdout


def _make_natural_sort_key(path: str) -> list[str | int]:
    """Return a sort key that compares the runs of digits in `path` as numbers."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", path))]
