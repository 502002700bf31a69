"""The pages for exercises and for the counterexample finder."""
