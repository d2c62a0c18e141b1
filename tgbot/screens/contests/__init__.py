"""What a contest shows: its own message, its opener's report, and the spreadsheets."""
