"""What a press means, and what the table should see. Pure: the time is always passed in."""
