"""The handbook: every claim, with examples and figures, as one page of HTML."""
