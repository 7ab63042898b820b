"""Tables, files and pictures of what the analysis found."""
