"""The languages that the bot speaks."""

from dataclasses import dataclass

from tgbot.i18n.direction import LRM, RLM

SOURCE_LANGUAGE = "en"


@dataclass(frozen=True)
class Language:
    code: str
    own_name: str
    # Other things that people type after /lang, in lower case.
    aliases: tuple[str, ...]
    mark: str = LRM
    digits: str = "0123456789"
    # Between the parts of a line.
    divider: str = " · "
    # Those whose flags people send for it, in lower case.
    countries: tuple[str, ...] = ()

    @property
    def right_to_left(self) -> bool:
        return self.mark == RLM


LANGUAGES = {
    language.code: language
    for language in (
        Language(
            "fa",
            "فارسی",
            ("persian", "farsi", "پارسی", "персидский", "фарси"),
            mark=RLM,
            digits="۰۱۲۳۴۵۶۷۸۹",
            # A dot would be read as a zero.
            divider=" | ",
            countries=("ir", "af"),
        ),
        Language("ru", "Русский", ("russian", "rus", "рус", "روسی"), countries=("ru",)),
        Language("en", "English", ("eng", "английский", "انگلیسی"), countries=("gb", "us")),
    )
}


def language_of_app(language_code: str | None, default: str) -> str:
    """The language to try on someone who has not chosen.

    An English app says little, since many Persian and Russian speakers use one.
    """
    code = (language_code or "").lower().partition("-")[0]
    return code if code in LANGUAGES and code != SOURCE_LANGUAGE else default
