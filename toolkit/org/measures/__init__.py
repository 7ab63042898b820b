"""A chart's figures and sums: by post, by group and in all."""
