"""Check an estimator from another project's test suite."""
