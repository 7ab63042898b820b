"""From a table to a chart's rows, with everything that is wrong with them."""
