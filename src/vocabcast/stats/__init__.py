"""The statistics that `describe`, `compare` and `trend` share: measures at a common size, and significance tests."""
