"""Computer players against each other, against baselines, and against a search for exploits."""
