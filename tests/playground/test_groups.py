"""Privacy mode, rights, topics, migration and command menus."""

import itertools

import pytest
from telegram import BotCommandScopeAllGroupChats, BotCommandScopeChat
from telegram.error import BadRequest, ChatMigrated, Forbidden


async def heard(scene):
    return [update.effective_message.text for update in await scene.updates()]


async def test_privacy_mode(scene):
    telegram, group = scene.telegram, scene.group
    await scene.bot.send_message(group.id, "board")
    board = group.messages[-1]
    for text in ("chatter", "see /play", "/play"):
        telegram.say(scene.ann, group, text)
    telegram.say(scene.ann, group, "12", reply_to=board)
    assert await heard(scene) == ["/play", "12"]

    other = telegram.other_bot_says(group, "hello")
    named = f"/play@{telegram.bot_username.upper()}"
    for text in ("/play", named):
        telegram.say(scene.ann, group, text)
    telegram.say(scene.ann, group, named, reply_to=other)
    assert await heard(scene) == [named]

    group.bot_status = "administrator"
    telegram.say(scene.ann, group, "chatter")
    assert await heard(scene) == ["chatter"]


async def test_commands_edits_and_posts_on_behalf_of_a_chat(scene):
    telegram, group = scene.telegram, scene.group
    telegram.edit(telegram.say(scene.ann, group, "/bid ۱۲"), "/bid 13")
    telegram.say(scene.ann, group, "/stop", as_chat=group)
    telegram.say(scene.bob, group, "/join", as_chat=telegram.add_group("News", [], kind="channel"))
    typed, edited, anonymous, channel = await scene.updates()
    assert list(typed.message.parse_entities(["bot_command"]).values()) == ["/bid"]
    assert edited.edited_message.text == "/bid 13"
    assert (anonymous.effective_user.id, anonymous.message.sender_chat.id) == (1087968824, group.id)
    assert (channel.effective_user.id, channel.message.sender_chat.type) == (136817688, "channel")


async def test_the_bot_is_added_muted_and_removed(scene):
    telegram = scene.telegram
    group = telegram.add_group("New", [scene.ann, scene.bob])
    with pytest.raises(Forbidden, match="not a member"):
        await scene.bot.send_message(group.id, "hi")
    telegram.add_bot(group, by=scene.bob)
    telegram.mute_bot(group)
    with pytest.raises(BadRequest, match="rights to send text"):
        await scene.bot.send_message(group.id, "hi")
    telegram.unmute_bot(group)
    await scene.bot.send_message(group.id, "hi")
    telegram.remove_bot(group)
    with pytest.raises(Forbidden, match="kicked from the group chat"):
        await scene.bot.send_message(group.id, "hi")
    changes = [update.my_chat_member for update in await scene.updates() if update.my_chat_member]
    statuses = [change.new_chat_member.status for change in changes]
    assert statuses == ["member", "restricted", "member", "kicked"]
    assert changes[0].from_user.id == scene.bob.id


async def test_members_and_admins(scene):
    (owner,) = await scene.bot.get_chat_administrators(scene.group.id)
    assert (owner.user.id, owner.status) == (scene.ann.id, "creator")
    assert (await scene.bot.get_chat_member(scene.group.id, scene.bob.id)).status == "member"
    scene.telegram.leave(scene.bob, scene.group)
    assert (await scene.bot.get_chat_member(scene.group.id, scene.bob.id)).status == "left"
    (update,) = await scene.updates()
    assert update.message.left_chat_member.id == scene.bob.id


async def test_a_reply_chain_carries_a_thread_id_but_is_no_topic(scene):
    root = await scene.bot.send_message(scene.group.id, "board")
    first = scene.telegram.say(scene.ann, scene.group, "/a", reply_to=scene.group.messages[0])
    scene.telegram.say(scene.bob, scene.group, "/b", reply_to=first)
    last = (await scene.updates())[-1].message
    assert (last.message_thread_id, bool(last.is_topic_message)) == (root.message_id, False)
    with pytest.raises(BadRequest, match="thread not found"):
        await scene.bot.send_message(scene.group.id, "x", message_thread_id=root.message_id)


async def test_topics(open_scene):
    scene = await open_scene("forum")
    telegram, forum = scene.telegram, scene.group
    topic = telegram.open_topic(forum, "Cards")
    telegram.say(scene.ann, forum, "/play", topic=topic)
    telegram.say(scene.ann, forum, "/play")
    _, in_topic, in_general = (update.message for update in await scene.updates())
    assert (in_topic.message_thread_id, in_topic.is_topic_message) == (topic, True)
    assert in_topic.reply_to_message.forum_topic_created.name == "Cards"
    assert in_general.message_thread_id is None

    async def send(thread):
        await scene.bot.send_message(forum.id, "x", message_thread_id=thread)

    with pytest.raises(BadRequest, match="thread not found"):
        await send(1)
    telegram.close_topic(forum, topic)
    with pytest.raises(BadRequest, match="Topic_closed"):
        await send(topic)
    telegram.reopen_topic(forum, topic)
    await send(topic)
    assert forum.messages[-1].topic == topic
    telegram.delete_topic(forum, topic)
    with pytest.raises(BadRequest, match="thread not found"):
        await send(topic)
    assert [message.topic for message in forum.messages] == [None]


async def test_migration_with_its_signs_in_any_order(scene):
    for order in itertools.permutations(("to", "from", "member")):
        old = scene.telegram.add_group("Small", [scene.ann], with_bot=True)
        board = await scene.bot.send_message(old.id, "board")
        new = scene.telegram.migrate(old, order=order)
        signs = dict(zip(order, await scene.updates(), strict=True))
        assert signs["to"].message.migrate_to_chat_id == new.id
        assert signs["from"].message.migrate_from_chat_id == old.id
        assert signs["member"].my_chat_member.chat.id == new.id
        await board.edit_text("an edit still succeeds")
        with pytest.raises(ChatMigrated) as refusal:
            await scene.bot.send_message(old.id, "x")
        assert refusal.value.new_chat_id == new.id


async def test_the_narrowest_command_menu_wins(scene):
    def menu(person):
        return [c["command"] for c in scene.telegram.profile.menu(person, scene.group)]

    groups, this_chat = BotCommandScopeAllGroupChats(), BotCommandScopeChat(scene.group.id)
    await scene.bot.set_my_commands([("anywhere", "x")])
    await scene.bot.set_my_commands([("russian", "x")], groups, "ru")
    assert (menu(scene.ann), menu(scene.bob)) == (["russian"], ["anywhere"])
    await scene.bot.set_my_commands([("here", "x")], this_chat)
    assert menu(scene.ann) == [c.command for c in await scene.bot.get_my_commands(this_chat)]
    assert menu(scene.ann) == ["here"]
    await scene.bot.delete_my_commands(this_chat)
    assert menu(scene.ann) == ["russian"]
    with pytest.raises(BadRequest, match="Bot_command_invalid"):
        await scene.bot.set_my_commands([("игра", "x")])


async def test_descriptions_have_limits(scene):
    await scene.bot.set_my_description("x" * 512, "fa")
    await scene.bot.set_my_short_description("x" * 120)
    with pytest.raises(BadRequest):
        await scene.bot.set_my_description("x" * 513, "fa")
    with pytest.raises(BadRequest):
        await scene.bot.set_my_short_description("x" * 121)
    assert scene.telegram.profile.descriptions == {"fa": "x" * 512}
