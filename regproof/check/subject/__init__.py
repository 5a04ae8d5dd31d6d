"""Reach the implementation under test, which always runs in a child process."""
