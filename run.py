#!/usr/bin/env python3
"""Run a command in this clone's locked environment, installing what it needs: `python3 run.py pytest`."""

# This script starts on the system's Python, so it uses only the syntax and standard library of Python 3.8.

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parent
UV_ENVIRONMENT = PROJECT_ROOT / ".uv"
UV_SCRIPTS_DIRECTORY = UV_ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# The dependency groups of each program. Any other program gets all groups.
GROUP_OPTIONS = {
    "vocabcast": [],
    "pytest": ["--group=test"],
    "ruff": ["--group=lint"],
    "lint-imports": ["--group=lint"],
    "mypy": ["--group=lint", "--group=test"],
    "zensical": ["--group=docs"],
}


def is_usable_uv(executable: str) -> bool:
    """Return whether `executable` runs and satisfies `required-version` in pyproject.toml."""
    # Presence on PATH is not enough: a pyenv shim fails if `.python-version` selects a Python that has no uv.
    command = [executable, "--project", str(PROJECT_ROOT), "cache", "dir"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def find_or_install_uv() -> str:
    """Return the path of a usable uv, installing it from PyPI into `UV_ENVIRONMENT` if there is none."""
    local_uv = str(UV_SCRIPTS_DIRECTORY / "uv")
    for executable in (shutil.which(local_uv), shutil.which("uv")):
        if executable and is_usable_uv(executable):
            return executable
    print(f"Installing uv into {UV_ENVIRONMENT} ...", file=sys.stderr)
    venv.create(UV_ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=True)
    pip = [str(UV_SCRIPTS_DIRECTORY / "python"), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--only-binary=uv", "uv"], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
    return local_uv


def run_command(program: str, *arguments: str) -> int:
    """Run `program` with `arguments` through uv, so that this process ends with the program's exit status."""
    group_options = GROUP_OPTIONS.get(program, ["--all-groups"])
    # Unlike `uv sync`, `uv run` keeps the packages of groups that are not requested.
    uv_run = [find_or_install_uv(), "run", "--locked", "--project", str(PROJECT_ROOT), *group_options]
    command = [*uv_run, "--", program, *arguments]
    if os.name != "nt":  # On Windows, `execv` returns control to the shell before the program ends.
        os.execv(command[0], command)  # Replace this process, so that signals reach uv, which forwards them.
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(run_command(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
