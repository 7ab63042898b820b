"""Networks of nodes and links. Users call this kind `graph`."""
