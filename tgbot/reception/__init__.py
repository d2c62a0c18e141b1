"""What a person can ask for, whatever the front, and whether they may.

A front names the caller and what they want. Reception finds the table, has `hosting` carry the
wish out, and answers with a typed outcome, never with a sentence. `parts` puts it together.
"""
