"""Many games through real bot processes while things break, and an audit of what was stored."""
