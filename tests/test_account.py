def test_the_closing_account_counts_only_what_passed(pytester):
    pytester.makeini("[pytest]\nmarkers = claim")
    pytester.makepyfile(
        """
        import pytest

        @pytest.mark.parametrize("verdict", ["proved", "proved", "refuted", "failed"])
        def test_claim(verdict, record_property):
            record_property("verdict", verdict)
            assert verdict != "failed"

        @pytest.mark.claim("a/one", "a/two")
        def test_sample():
            pass

        @pytest.mark.claim("a/three")
        def test_skipped():
            pytest.skip()
        """
    )
    pytester.runpytest("-p", "tests.account").stdout.fnmatch_lines(
        [
            "proved   2 theorems*",
            "refuted  1 myths*",
            "tested   the numpy code against 2 claims, on samples, in 1 tests",
            "FAILED   1 checks*",
            "skipped  1 tests*",
        ]
    )
