"""A changed chart, in the form of the file that it came from."""
