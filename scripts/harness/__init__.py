"""The parts of the benchmark harness. benchmark.py is the command."""
