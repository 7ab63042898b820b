"""Org charts. As a problem, a chart is a graph whose edges join each person to their manager."""
