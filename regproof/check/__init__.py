"""Judge another implementation against exact answers. `run.check` is the way in."""
