"""Ralph at the table: when he is asked, what he says, and how he plays. `odds` does the sums."""
