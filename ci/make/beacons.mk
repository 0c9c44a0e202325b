# docs/beacons.md has the benchmark's figures. `BENCH=--help` lists its options.

.PHONY: bench-beacons

bench-beacons: python | setup-python
	@OPENBLAS_NUM_THREADS=1 PYTHONPATH=Tests/Support:build/python \
	  $(VENV)/python Tests/Benchmarks/beacons.py $(BENCH)
