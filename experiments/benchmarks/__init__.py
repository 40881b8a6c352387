"""The sections of the benchmark, and the baselines that they measure against."""
