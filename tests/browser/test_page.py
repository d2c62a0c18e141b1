"""The page as a messenger, with the test itself in the part of the bot."""

import html
import re
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from playwright.async_api import expect

from tgbot.playground.server import open_page
from tgbot.playground.telegram import StandIn, Upload
from tgbot.screens.pictures.rasterise import render_png

from .driver import PHONE

MARKUP = '<img src=x onerror="alert(1)"><b>&amp;</b>'
LRM, RLM = "\u200e", "\u200f"
SEEN_DIGITS = """node => {
    const text = node.firstChild, range = document.createRange();
    const digits = [...text.data.matchAll(/[0-9]/g)].map(({0: digit, index}) => {
        range.setStart(text, index);
        range.setEnd(text, index + 1);
        return {digit, ...range.getBoundingClientRect().toJSON()};
    });
    return digits.sort((a, b) => a.y - b.y || a.x - b.x).map(({digit}) => digit).join("");
}"""


@pytest.fixture
async def site(browser, open_tab):
    """One tab on a playground whose group has the bot."""
    async with StandIn() as telegram, open_page(telegram, "127.0.0.1", 0) as address:
        tab = await open_tab(address)
        await tab.add_bot()
        group = next(iter(telegram.chats.values()))

        def send(text, *keys, chat=group, **params):
            markup = {"inline_keyboard": [list(keys)]}
            params |= {"chat_id": chat.id, "text": text, "parse_mode": "HTML"}
            telegram.messaging.send_message(params | {"reply_markup": markup})
            return chat.messages[-1]

        async def answer(**params):
            press_id = await telegram.until(lambda: next(iter(telegram.unanswered), None))
            press = telegram.unanswered[press_id]
            telegram.messaging.answer_press({"callback_query_id": press_id, **params})
            return press

        yield SimpleNamespace(
            telegram=telegram, address=address, tab=tab, group=group, send=send, answer=answer
        )


def key(label, data="x"):
    return {"text": label, "callback_data": data}


async def test_markup_in_names_messages_buttons_and_pop_ups_stays_text(site):
    tab = site.tab
    await tab.add_person(MARKUP)
    await tab.say(tab.group, MARKUP)
    reply = {"message_id": site.group.messages[-1].id}
    site.send(html.escape(MARKUP), key(MARKUP), reply_parameters=reply)
    await tab.group.locator(".key").click()
    await site.answer(text=MARKUP, show_alert=True)
    for place in (".own .text", ".from-bot .text", ".key", ".from-bot .quote b", "#alert-text"):
        await expect(tab.page.locator(place)).to_have_text(MARKUP)
    assert await tab.page.locator("img[src=x]").count() == 0


async def test_a_keyboard_works_by_keys_and_keeps_the_focus_through_an_edit(site):
    tab, board = site.tab, site.send("before", key("One", "1"), key("Two", "2"))
    await tab.group.get_by_role("button", name="One").focus()
    await tab.page.keyboard.press("Tab")
    await tab.page.keyboard.press("Enter")
    assert (await site.answer(text="Noted")).data == "2"
    await expect(tab.group.get_by_role("status")).to_have_text("Noted")

    markup = {"inline_keyboard": [[key("Three"), key("Four")]]}
    edit = {"chat_id": site.group.id, "message_id": board.id, "text": "after"}
    site.telegram.messaging.edit_text(edit | {"reply_markup": markup})
    await expect(tab.group.locator(".from-bot .text")).to_have_text("after")
    await expect(tab.group.get_by_role("button", name="Four")).to_be_focused()
    site.telegram.delete(board)
    await expect(tab.group.locator(".from-bot")).to_have_count(0)


async def test_two_tabs_are_two_people_each_with_their_own_private_chat(site, open_tab):
    first, second = site.tab, await open_tab(site.address, locale="ru")
    await expect(second.page.locator("h1")).to_have_text("Песочница")
    await second.say(second.private, "a secret")
    await second.say(second.group, "hello")
    await expect(first.group.locator(".message:not(.own) .text")).to_have_text("hello")
    await expect(first.private.locator(".message")).to_have_count(0)

    await second.page.reload()
    await expect(second.private.locator(".own .text")).to_have_text("a secret")
    await first.page.select_option("#person", label="Миша")
    await expect(first.private.locator(".own .text")).to_have_text("a secret")
    assert [person.language_code for person in site.group.members] == ["en", "ru"]


async def test_replies_mentions_and_the_command_menu(site):
    tab, messages = site.tab, site.group.messages
    site.telegram.profile.set_commands({"commands": [{"command": "play", "description": "Go"}]})
    board = site.send(f'<a href="tg://user?id={site.group.members[0].id}">You</a> to move')
    await expect(tab.group.locator(".mention.me")).to_have_text("You")
    await tab.group.get_by_role("button", name="Reply").click()
    await tab.say(tab.group, "12")
    assert (messages[-1].text, messages[-1].reply_to) == ("12", board)

    await tab.group.get_by_role("textbox").fill("/p")
    await tab.page.keyboard.press("ArrowDown")
    await tab.page.keyboard.press("Enter")
    await site.telegram.until(lambda: messages[-1].text == f"/play@{site.telegram.bot_username}")


async def test_a_deep_link_on_a_phone_opens_the_private_chat_and_waits_for_start(site):
    tab, private = site.tab, site.telegram.private_chat(site.group.members[0])
    await tab.page.set_viewport_size(PHONE)
    await expect(tab.private).to_be_hidden()
    site.send("lobby", key("Join"))
    await tab.group.locator(".key").click()
    await site.answer(url=f"https://t.me/{site.telegram.bot_username}?start=Seat_1")
    await expect(tab.group).to_be_hidden()
    assert private.messages == []
    await tab.private.get_by_role("button", name="Start").click()
    await expect(tab.private.locator(".own .text")).to_have_text("/start Seat_1")
    site.send("x" * 500)
    await expect(tab.page.locator("[data-pane=group]")).to_have_class("has-news")
    await tab.show(tab.group)
    assert await tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


async def test_each_line_has_its_own_direction_so_a_bidi_fault_shows(site):
    site.send(f"cards 1 2\nکارت 3 4\nکارت {LRM}5 6{LRM}\n{RLM}7 8")
    seen = await site.tab.group.locator(".from-bot .text").evaluate(SEEN_DIGITS)
    assert seen == "12" + "43" + "56" + "87"


async def test_pictures_themes_and_the_pages_language(site):
    page = site.tab.page
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>'
    photo = Upload("result.png", render_png(svg))
    site.telegram.messaging.send_photo({"chat_id": site.group.id, "photo": photo})
    await expect(page.get_by_alt_text("Picture")).to_have_js_property("naturalWidth", 30)

    await expect(site.tab.group).to_have_css("background-color", "rgb(255, 255, 255)")
    await page.click("#theme")
    await expect(site.tab.group).to_have_css("background-color", "rgb(23, 33, 43)")
    await page.select_option("#language", "fa")
    await expect(page.locator("html")).to_have_attribute("dir", "rtl")
    await site.telegram.until(lambda: site.group.members[0].language_code == "fa")


async def test_another_site_can_neither_drive_nor_read_nor_frame_it(site, browser):
    async def other_site(_):
        return web.Response(text=f'<iframe src="{site.address}">', content_type="text/html")

    async with RawTestServer(other_site) as server:
        page = await browser.new_page()
        await page.goto(str(server.make_url("/")))
        outcome = await page.evaluate(
            """async ([address, person]) => {
                const body = JSON.stringify({type: "say", person, chat: "group", text: "driven"});
                await fetch(`${address}api/do`, {method: "POST", mode: "no-cors", body})
                    .catch(() => {});
                const feed = new WebSocket(`${address.replace("http", "ws")}api/feed/${person}`);
                return new Promise(resolve => feed.onmessage = feed.onerror = e => resolve(e.type));
            }""",
            [site.address, site.group.members[0].id],
        )
        assert outcome == "error"
        assert not re.match(site.address, await page.frames[1].evaluate("location.href"))
    assert "driven" not in [message.text for message in site.group.messages]


async def test_an_answer_with_text_opens_no_link(site):
    url = f"https://t.me/{site.telegram.bot_username}?start=x"
    await site.tab.page.set_viewport_size(PHONE)
    site.send("board", key("go"))
    for text in ("a toast", ""):
        await site.tab.group.locator(".key").click()
        await site.answer(text=text, url=url)
        await expect(site.tab.group.locator(".key[aria-busy]")).to_have_count(0)
        await expect(site.tab.private).to_be_visible(visible=not text)

    await site.tab.page.reload()
    await expect(site.tab.private).to_be_visible()


async def test_a_long_chat_has_few_tab_stops_and_the_arrows_reach_the_rest(site):
    for number in range(40):
        site.send(f"message {number}", key(f"a{number}"), key(f"b{number}"))
    group = site.tab.group
    await expect(group.locator(".key")).to_have_count(80)
    assert await group.locator(".messages button:not([tabindex='-1'])").count() == 3

    await group.locator(".key").last.focus()
    await site.tab.page.keyboard.press("ArrowUp")
    await expect(group.get_by_role("button", name="a38")).to_be_focused()


async def test_the_focus_outlives_its_key_and_its_message(site):
    old = site.send("board", key("one"), key("two"))
    group = site.tab.group
    await group.get_by_role("button", name="two").focus()
    edit = {"chat_id": site.group.id, "message_id": old.id, "text": "fewer"}
    site.telegram.messaging.edit_text(edit | {"reply_markup": {"inline_keyboard": [[key("only")]]}})
    await expect(group.get_by_role("button", name="only")).to_be_focused()

    site.send("next board", key("next"))
    site.telegram.delete(old)
    await expect(group.get_by_role("button", name="next")).to_be_focused()


async def test_a_blank_name_is_not_taken(site):
    page = site.tab.page
    await page.click("#add-person")
    await page.fill("#new-person input", " \u3164")
    await page.keyboard.press("Enter")
    await expect(page.locator("#new-person input:invalid")).to_be_visible()
    assert len(site.group.members) == 1
