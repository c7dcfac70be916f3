"""The entry point of `python -m vocabcast`."""

from vocabcast.cli import main

main()
