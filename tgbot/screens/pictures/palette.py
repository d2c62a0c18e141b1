"""The colours of the pictures."""

FELT, BAND, TRACK, WINNER_BAND = "#12352e", "#0c2722", "#1d4a41", "#3b4d2a"
INK, FAINT, GOLD, RED = "#f6f1e3", "#9dbab0", "#f5c451", "#f2766b"
SILVER, BRONZE = "#cfd8dc", "#d99a63"
COLUMN_COLOURS = ("#6fd3b0", "#7db8f0")
SEAT_COLOURS = (*COLUMN_COLOURS, RED, "#c9a0f5", INK, "#f59ad0", "#b4d95c")
