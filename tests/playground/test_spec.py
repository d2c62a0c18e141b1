"""The check against the published Bot API can fail."""

import os

import pytest

from tests.support.spec import check_calls, load_spec
from tgbot.playground.telegram import Call

SEND = {"chat_id": 1, "text": "x"}


@pytest.fixture(autouse=True)
def _spec_is_given():
    if load_spec() is None:
        reason = "BOT_API_SPEC is not set, so no Bot API call is checked against the specification"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.mark.parametrize(
    ("method", "params", "result", "complaint"),
    [
        ("sendMesage", SEND, None, "no such method"),
        ("sendMessage", {"chat_id": 1}, None, "text: required"),
        ("sendMessage", {**SEND, "colour": 1}, None, "colour: unknown field"),
        ("sendMessage", {**SEND, "message_thread_id": True}, None, "expected Integer, got bool"),
        (
            "sendMessage",
            {**SEND, "reply_markup": {"inline_keyboard": [[{"text": "x", "data": "y"}]]}},
            None,
            "data: unknown field",
        ),
        ("getMyCommands", {"scope": {"type": "chat"}}, None, "scope"),
        ("getMe", {}, {"id": 1, "first_name": "x"}, "is_bot: required"),
        ("getUpdates", {}, [{"update_id": 1, "callback_query": {"id": "1"}}], "chat_instance"),
    ],
)
def test_a_wrong_call_is_named(method, params, result, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_calls([Call("sendMessage", SEND, 0), Call(method, params, 0, result=result)])
