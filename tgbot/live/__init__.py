"""The live table: a Mini App whose page is sent frames, and sends back presses."""
