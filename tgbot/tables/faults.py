"""Why a table refuses something."""

from enum import StrEnum


class TableFault(StrEnum):
    GONE = "gone"
    NO_TABLE = "no_table"
    PLACE_TAKEN = "place_taken"
    CHAT_FULL = "chat_full"  # numbers: the limit
    PERSON_BUSY = "person_busy"  # numbers: the limit
    ALREADY_SEATED = "already_seated"
    BARRED = "barred"
    TABLE_FULL = "table_full"
    ALREADY_BEGUN = "already_begun"
    NOT_BEGUN = "not_begun"
    NOT_SEATED = "not_seated"
    TOO_FEW = "too_few"  # numbers: how many are missing
    NO_COMPUTER = "no_computer"
    OLD_PAGE = "old_page"
    ALREADY_MOVED = "already_moved"
    OTHER_GAME = "other_game"
    ALREADY_VOTED = "already_voted"
    ADMINS_ONLY = "admins_only"
    BUSY = "busy"
    DRAINING = "draining"
    HOST_ONLY = "host_only"
    NOT_INVITED = "not_invited"
    TARGET_NOT_SEATED = "target_not_seated"
    TOO_LATE_TO_UNDO = "too_late_to_undo"
    UNDONE_ALREADY = "undone_already"
    NOT_YOURS_TO_UNDO = "not_yours_to_undo"
    OVERTAKEN = "overtaken"
    OFF_SCRIPT = "off_script"
    ON_BREAK = "on_break"
    NO_BREAK = "no_break"
    BREAK_ASKED = "break_asked"
    PART_OF_A_NIGHT = "part_of_a_night"
    KEPT_FOR_FINAL = "kept_for_final"
    NOT_ALLOWED = "not_allowed"
