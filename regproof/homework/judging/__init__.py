"""What each line claims, whether that holds, and what to tell its author."""
