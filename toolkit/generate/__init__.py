"""Problems made to order. The same seed gives the same files."""
