"""What the cells of a column say: numbers, money, dates and names."""
