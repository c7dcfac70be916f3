"""The cache of compiled code."""

import os
import subprocess
import sys

import pytest
from support.samples import make_word, make_zipf_ids


@pytest.mark.slow
def test_cached_code_loads_without_importing_compiler():
    code = (
        "import sys; from vocabcast.text.counting import kernel; kernel.FormTable(b' \\n')\n"
        "print(len(kernel._index_forms.stats.cache_hits), 'numba.np.arraymath' in sys.modules)"
    )
    command = [sys.executable, "-c", code]
    subprocess.run(command, capture_output=True, check=True)  # Populates the cache.
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == ["1", "False"]


def run_describe(input_path, cache_directory):
    """Return the stdout of `describe` on `input_path`, run in a subprocess that caches in `cache_directory`."""
    command = [sys.executable, "-m", "vocabcast", "describe", input_path, "--measures", "msttr"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache_directory)}
    return subprocess.run(command, env=environment, capture_output=True, check=True).stdout


@pytest.mark.slow
def test_truncated_cache_file_does_not_change_output(write_file, tmp_path):
    input_path = write_file(" ".join(map(make_word, make_zipf_ids(1_100_000))))  # above the JIT size threshold
    cache_directory = tmp_path / "cache"
    expected = run_describe(input_path, cache_directory)
    for extension in ("nbc", "nbi"):
        (cache_path,) = cache_directory.rglob(f"*.{extension}")
        cache_path.write_bytes(cache_path.read_bytes()[:40])
        assert run_describe(input_path, cache_directory) == expected
