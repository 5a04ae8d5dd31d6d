"""Speed, memory and accuracy of `regproof.impl`, beside its peers. Run `python -m benchmarks`."""
