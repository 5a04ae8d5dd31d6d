"""What `regproof solve` prints."""
