"""The benchmark: `python -m tools.bench`. Its method is in docs/performance.md."""
