"""Sending, editing and answering, through stock PTB."""

import aiohttp
import pytest
from telegram import Bot, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, ReplyParameters
from telegram.error import BadRequest, Forbidden, InvalidToken

from tgbot.playground.telegram import Answer, Button, clean_text

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x03\0\0\0\x02"


def keyboard(data, label="Go"):
    return InlineKeyboardMarkup([[InlineKeyboardButton(label, callback_data=data)]])


async def test_html_becomes_text_and_entities_counted_in_utf16(scene):
    html = (
        f' 🎩<b>a <i>&lt;б&gt;</i></b> <a href="tg://user?id={scene.bob.id}">Bob</a> 1+1=2% '
        '<tg-time unix="99" format="r">soon</tg-time> /play <code>/not</code>\n'
    )
    sent = await scene.bot.send_message(scene.group.id, html, parse_mode="HTML")
    assert sent.text == scene.group.messages[0].text == "🎩a <б> Bob 1+1=2% soon /play /not"
    assert [(entity.type, text) for entity, text in sent.parse_entities().items()] == [
        ("bold", "a <б>"),
        ("italic", "<б>"),
        ("text_mention", "Bob"),
        ("date_time", "soon"),
        ("bot_command", "/play"),
        ("code", "/not"),
    ]


@pytest.mark.parametrize(
    ("html", "complaint"),
    [
        ("яя <x>", 'unsupported start tag "x" at byte offset 5'),
        ("1 < 2", "unclosed start tag"),
        ("<b>open", "can't find end tag"),
        ("<b><i>x</b></i>", "unmatched end tag"),
        ("x</b>", "unexpected end tag"),
        ("<b> </b>\u200f", "text is empty"),
        ("я" * 4097, "is too long"),
    ],
    ids=lambda value: value[:20],
)
async def test_bad_text_is_refused(scene, html, complaint):
    with pytest.raises(BadRequest, match=complaint):
        await scene.bot.send_message(scene.group.id, html, parse_mode="HTML")
    assert scene.group.messages == []


async def test_length_is_counted_after_markup(scene):
    sent = await scene.bot.send_message(scene.group.id, f"<b>{'🎩' * 4096}</b>", parse_mode="HTML")
    assert len(sent.text) == 4096


async def test_direction_controls_are_cleaned_as_tdlib_does(scene):
    assert clean_text("\u202ba\tb\u202c\u2068c\u2069\u200f") == "a b\u2068c\u2069\u200f"
    sent = await scene.bot.send_message(
        scene.group.id,
        "a\u200f<b>\u200e1</b>",
        parse_mode="HTML",
        reply_markup=keyboard("x", "\u202eGo"),
    )
    assert sent.text == "a\u200c\u200e1"
    assert scene.group.messages[0].buttons == [[Button("Go", "x")]]


async def test_callback_data_is_limited_in_bytes(scene):
    await scene.bot.send_message(scene.group.id, "fits", reply_markup=keyboard("я" * 32))
    with pytest.raises(BadRequest, match="Button_data_invalid"):
        await scene.bot.send_message(scene.group.id, "no", reply_markup=keyboard("я" * 32 + "x"))


async def test_edits(scene):
    sent = await scene.bot.send_message(scene.group.id, "one", reply_markup=keyboard("x"))
    message = scene.group.messages[0]
    with pytest.raises(BadRequest, match="is not modified"):
        await sent.edit_text("one ", reply_markup=keyboard("x"))
    await sent.edit_reply_markup(keyboard("y"))
    assert message.buttons == [[Button("Go", "y")]]
    await sent.edit_text("two")
    assert (message.text, message.buttons, message.edits) == ("two", [], 2)
    await sent.delete()
    with pytest.raises(BadRequest, match="to edit not found"):
        await sent.edit_text("three")
    with pytest.raises(BadRequest, match="to delete not found"):
        await sent.delete()


async def test_only_the_bots_own_plain_messages_can_be_edited(scene):
    said = scene.telegram.say(scene.ann, scene.group, "hello")
    forced = await scene.bot.send_message(scene.group.id, "answer", reply_markup=ForceReply())
    assert forced.message_id == said.id + 1
    for message_id in (said.id, forced.message_id):
        with pytest.raises(BadRequest, match="can't be edited"):
            await scene.bot.edit_message_text("x", scene.group.id, message_id)


async def test_reply_to_a_deleted_message(scene):
    said = scene.telegram.say(scene.ann, scene.group, "hello")
    scene.telegram.delete(said)
    with pytest.raises(BadRequest, match="to be replied not found"):
        await scene.bot.send_message(scene.group.id, "x", reply_parameters=ReplyParameters(said.id))
    anyway = ReplyParameters(said.id, allow_sending_without_reply=True)
    sent = await scene.bot.send_message(scene.group.id, "x", reply_parameters=anyway)
    assert sent.reply_to_message is None


async def test_no_writing_first_nor_while_blocked(scene):
    with pytest.raises(BadRequest, match="Chat not found"):
        await scene.bot.send_message(12345, "hi")
    with pytest.raises(Forbidden, match="can't initiate conversation"):
        await scene.bot.send_message(scene.bob.id, "hi")
    private = scene.telegram.private_chat(scene.bob)
    scene.telegram.say(scene.bob, private, "/start")
    scene.telegram.block(scene.bob)
    with pytest.raises(Forbidden, match="blocked by the user"):
        await scene.bot.send_message(scene.bob.id, "hi")
    scene.telegram.unblock(scene.bob)
    await scene.bot.send_message(scene.bob.id, "hi")
    assert [message.text for message in private.messages] == ["/start", "hi"]


async def test_photos(scene):
    sent = await scene.bot.send_photo(scene.group.id, PNG, "<b>won</b>", parse_mode="HTML")
    assert (sent.caption, sent.photo[0].width, sent.photo[0].height) == ("won", 3, 2)
    assert scene.group.messages[0].photo == PNG
    with pytest.raises(BadRequest, match="caption is too long"):
        await scene.bot.send_photo(scene.group.id, PNG, "x" * 1025)
    scene.telegram.forbid_photos(scene.group)
    with pytest.raises(BadRequest, match="rights to send photos"):
        await scene.bot.send_photo(scene.group.id, PNG)


async def test_answering_a_press(scene):
    await scene.bot.send_message(scene.group.id, "board", reply_markup=keyboard("x"))
    board = scene.group.messages[0]
    press = scene.telegram.press(scene.bob, board, board.buttons[0][0])
    (update,) = await scene.updates()
    query = update.callback_query
    assert (query.data, query.from_user.id, query.message.text) == ("x", scene.bob.id, "board")
    with pytest.raises(BadRequest, match="Message_too_long"):
        await query.answer("x" * 201)
    with pytest.raises(BadRequest, match="Url_invalid"):
        await query.answer(url="https://t.me/other_bot?start=x")
    link = f"https://t.me/{scene.telegram.bot_username}?start=x"
    await query.answer("Yours", show_alert=True, url=link)
    assert await press.answered() == Answer("Yours", True, link)
    assert press.pressed_at <= press.delivered_at <= press.answered_at


async def test_old_presses(scene):
    await scene.bot.send_message(scene.group.id, "board")
    scene.telegram.press(scene.bob, scene.group.messages[0], "expired", age=151)
    scene.telegram.press(scene.bob, scene.group.messages[0], "late", inaccessible=True, age=16)
    (update,) = await scene.updates()
    assert not update.callback_query.message.is_accessible
    with pytest.raises(BadRequest, match="too old"):
        await update.callback_query.answer()


async def test_a_wrong_token_is_refused(scene):
    with pytest.raises(InvalidToken):
        async with Bot("1:wrong", base_url=f"{scene.telegram.url}/bot"):
            pass


async def test_json_bodies_are_read_and_calls_are_observed(scene):
    seen = []
    scene.telegram.observers.append(seen.append)
    url = f"{scene.telegram.url}/bot{scene.telegram.token}/sendMessage"
    params = {"chat_id": scene.group.id, "text": "سلام", "reply_markup": keyboard("x").to_dict()}
    async with aiohttp.ClientSession() as session, session.post(url, json=params) as response:
        assert (await response.json())["result"]["text"] == "سلام"
    assert [(call.params, call.status) for call in seen] == [(params, 200)]
