"""What a small phone shows of the largest table, without scrolling."""

import re

import pytest
from playwright.async_api import expect

from tests.support.players import buttons_for, intent_of, move_buttons, mover_on, newest_with
from tgbot.i18n.words import words_in
from tgbot.reception import intents

from .driver import PHONE
from .playing import quick_playground

PERSIAN = (
    "محمدرضا حسینی\u200cنژاد",
    "محمدرضا حسینی\u200cپور",
    "امیرحسین شمس\u200cالدینی",
    "فاطمه\u200cزهرا صادقی مقدم",
    "سید مصطفی طباطبایی",
    "نازنین ابراهیم\u200cزاده اصفهانی",
    "غلامحسین شیخ\u200cالاسلامی",
)
RUSSIAN = (
    "Александра Константинова",
    "Александра Константиновская",
    "Владимир Щербаков-Мещерский",
    "Екатерина Преображенская",
    "Вячеслав Шереметьев",
    "Маргарита Жемчужникова",
    "Максимилиан Вышеславцев",
)
ENGLISH = tuple(f"{name} Montgomery-Williamson" for name in ("Maximilian", "Wilhelmina") * 4)[:7]
# Each line of a message's text that lies wholly within its chat's window, and each cut label.
IN_VIEW = """board => {
    const window = board.closest(".scroller").getBoundingClientRect();
    const walker = document.createTreeWalker(board.querySelector(".text"), NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    let seen = "";
    while (walker.nextNode()) {
        const node = walker.currentNode;
        for (let at = 0; at < node.length; at++) {
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            const box = range.getBoundingClientRect();
            const isSeen = box.top >= window.top && box.bottom <= window.bottom;
            seen += isSeen || !box.width ? node.data[at] : "░";
        }
    }
    const keys = [...board.querySelectorAll(".key")];
    return {
        lines: seen.split("\\n").filter(line => !line.includes("░")),
        cut: keys.filter(key => key.scrollWidth > key.clientWidth).map(key => key.innerText),
        bottom: keys.at(-1).getBoundingClientRect().bottom - window.bottom,
    };
}"""


async def bid_round_the_table(telegram, group, lots):
    """Ends on a later lot, with every seat's line at its longest."""

    async def press(tag, at=0):
        board = newest_with(group, intents.Play)
        before = board.text
        button = (move_buttons(board, "s") or move_buttons(board, tag)[at:])[0]
        await telegram.press(mover_on(telegram, board), board, button).answered()
        await telegram.until(lambda: newest_with(group, intents.Play).text != before)

    def lot():
        return intent_of(buttons_for(newest_with(group, intents.Play), intents.Play)[0]).page

    await telegram.until(lambda: newest_with(group, intents.Play))
    for number in range(1, lots + 1):
        for _ in range(number + 1):
            await press("b", 3)
        while lot() == number:
            await press("x")
    for tag in "bbxbbxb":
        await press(tag, 2 * (tag == "b"))


@pytest.mark.parametrize(("language", "names"), [("fa", PERSIAN), ("ru", RUSSIAN), ("en", ENGLISH)])
async def test_seven_long_names_leave_the_lot_the_bid_and_every_seat_in_view(
    open_tab, language, names
):
    async with quick_playground() as (address, telegram):
        tab = await open_tab(address, viewport=PHONE, locale=language)
        await tab.add_bot()
        group = next(chat for chat in telegram.chats.values() if chat.id < 0)
        await telegram.until(lambda: newest_with(group, intents.SetLanguage))
        first, *others = [telegram.add_person(name) for name in names]
        for text in (f"/lang {language}", "/society"):
            telegram.say(first, group, text)
        lobby = await telegram.until(lambda: newest_with(group, intents.Begin))
        for person, kind in [*((each, intents.Join) for each in others), (first, intents.Begin)]:
            await telegram.press(person, lobby, buttons_for(lobby, kind)[0]).answered()
        await bid_round_the_table(telegram, group, lots=3)

        board = tab.group.locator(".from-bot:has(.key)").last
        last_key = buttons_for(newest_with(group, intents.Play), intents.Play)[0]
        await expect(board.locator(".key").first).to_have_attribute("value", last_key.data)
        shown = await board.evaluate(IN_VIEW)

    seats = [line for line in shown["lines"] if re.search(r"💸\s?\d", line)]
    below = shown["lines"][shown["lines"].index(seats[-1]) + 1 :]
    _, luxury, high_bid, turn, *_ = below
    assert len(seats) == 7
    assert sum(line.endswith(words_in(language).say("pass")) for line in seats) == 2
    assert luxury in newest_with(group, intents.Play).text.splitlines()
    assert ("🔨" in high_bid, "👉" in turn) == (True, True)
    assert (shown["cut"], shown["bottom"] <= 0) == ([], True)
