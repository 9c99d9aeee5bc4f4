"""One file per benchmark: `make bench NAME=x`. docs/benchmarks.md has the figures."""
