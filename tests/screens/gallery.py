"""Every screen and pop-up that the bot can show, for the checks that hold for all of them."""

from collections import Counter
from functools import cache
from itertools import count, cycle, product, takewhile
from random import Random

from msgspec.structs import replace

from tests.screens.night_gallery import night_popups, night_screens
from tests.screens.tables import (
    BOT,
    GROUP,
    NAMES,
    SOLO,
    after,
    begun,
    course,
    lobby_of,
    moved,
    person,
    record_of,
    scene_of,
    voice_of,
)
from tgbot.games import GAMES, LESSON
from tgbot.games.digits.arithmetic import closest, number_of
from tgbot.games.digits.mistakes import Mistake
from tgbot.games.digits.model import (
    WORK_IT_OUT,
    Answer,
    Arrange,
    BackTo,
    Confirm,
    DigitsFault,
    GoOn,
    Hint,
    Key,
    KeyLeft,
    Place,
)
from tgbot.games.interface import Fault, Refusal
from tgbot.games.lessons import Mark, Plan, Progress
from tgbot.games.society import hindsight
from tgbot.games.society.hindsight import Hindsight
from tgbot.games.society.model import (
    AlwaysPay,
    Bid,
    Limit,
    NextWay,
    Pass,
    PaySuggested,
    SocietyFault,
    Withdraw,
)
from tgbot.health import Overview, Trouble, TroubleKind
from tgbot.i18n.reading import Unreadable
from tgbot.i18n.words import words_in
from tgbot.reception import intents
from tgbot.screens import (
    announcements,
    choosing,
    invitations,
    menus,
    notices,
    owner,
    records,
    reviews,
)
from tgbot.screens import table as screens
from tgbot.screens.commands import help_
from tgbot.screens.confirming import offer_to_undo, question
from tgbot.screens.contests import poster, report
from tgbot.screens.drawing import draw, scene_for, scene_in, scene_of_ended
from tgbot.screens.games import SCREENS, extras_of
from tgbot.screens.names import named
from tgbot.screens.settings import settings
from tgbot.screens.voices import Voices
from tgbot.tables import commands, computers
from tgbot.tables.commands import (
    CLOCK,
    AskToStop,
    Browse,
    Leave,
    Move,
    Pause,
    Role,
    TimeOut,
    Undo,
    Unseat,
)
from tgbot.tables.competitions.model import Answers, Closing, Competition, Contest, Entrant, Poster
from tgbot.tables.competitions.nights.model import NightFault
from tgbot.tables.events import Ended, Picture, StandIn
from tgbot.tables.faults import TableFault
from tgbot.tables.guides import guide_to, scripted_moves
from tgbot.tables.homes import ByLink, Guided, Inline, Lesson, beside, has_one_message
from tgbot.tables.lessons import Learning
from tgbot.tables.log import opening_of
from tgbot.tables.model import Ending, Fixture, Presence, Stamp
from tgbot.tables.places import ChatPlace
from tgbot.tables.preferences import Preferences
from tgbot.tables.progress import awaited, end, stamp_of
from tgbot.tables.ratings import Finish, Rivalry, Standing
from tgbot.tables.reviews import HistoryLeaf, Retrospect
from tgbot.tables.view import hand_of, seat_view_of

INLINE = Inline(ChatPlace(-1), "handle")
PAGE_KEY = "key{}".format
REASONS = {
    None: [*Fault, *TableFault, *NightFault, *Unreadable],
    "society": list(SocietyFault),
    "digits": list(DigitsFault),
}


def coached(table):
    """Each move of two turns under "work it out", with the table that it leads to."""
    for mistakes in (2, 0):
        if table.ending:
            return
        hand = hand_of(table, awaited(table))
        number = number_of(hand.cards) if mistakes else closest(hand.cards, hand.target)
        right = abs(number - hand.target)
        wrong = [Key(7), BackTo(0), Answer(right + 10), Answer(right + 1), GoOn()]
        placing = [*map(Place, range(4)), Confirm()]
        for move in [*placing, *wrong] if mistakes else [Arrange(number), Answer(right)]:
            before, table = table, moved(table, move)
            yield before, move, table


def _troubled(table):
    yield after(table, 1, AskToStop())
    yield after(table, 1, Leave())
    yield replace(table, unreachable=(1,))
    yield after(table, CLOCK, TimeOut())
    resting = table
    for user in takewhile(lambda _: not resting.on_break, count(1)):
        yield (resting := after(resting, user, Pause(True)))
    yield after(resting, 1, Pause(False))
    away = tuple(replace(seat, presence=Presence.AWAY) for seat in table.seats)
    yield replace(table, seats=away, outbox=(StandIn(0),))
    yield after(table, person(9, Role.ADMIN), AskToStop())
    for ending in (Ending.DESERTED, Ending.EXPIRED):
        yield end(table, ending, 0).table


@cache
def every_table(names):
    tables = []
    for name, game in GAMES.items():
        full = lobby_of(name, names)
        solo = lobby_of(name, (names[0], None, None), home=SOLO)
        tables += [lobby_of(name, names, 1, game.house_rules), full, solo]
        tables += _troubled(begun(full))
        for table in (full, solo):
            *turns, last = course(table)
            tables += [*turns[:20], *turns[20::15], last]
    for home in (GROUP, SOLO):
        table = begun(lobby_of("digits", names, 2, [WORK_IT_OUT], home))
        tables += [then for _, _, then in coached(table)]
    return [*tables, _arranged_ahead(names)[-1], _spoilt_for_choice(names), *_with_orders(names)]


def _with_orders(names):
    table = begun(lobby_of("society", names, 3))
    table = replace(table, state=replace(table.state, turn=1))
    for order in (Limit(9), Pass(ahead=True), AlwaysPay(True), Withdraw()):
        table = after(table, 1, Move(order))
        yield table


def _spoilt_for_choice(names):
    return moved(begun(lobby_of("society", names, 3)), Bid(3), Bid(5), Pass(), Bid(30), Pass())


def _arranged_ahead(names):
    table = begun(lobby_of("digits", names, 2))
    seat = 1 - awaited(table)
    move = Arrange(number_of(hand_of(table, seat).cards))
    return table, seat, move, after(table, seat + 1, Move(move))


def screens_of(table, language):
    """What the chat is shown, and then each person's hand under their seat's number."""
    scene = scene_of(table, language)
    if table.state is None:
        yield "lobby", screens.board(scene)
        return
    solo_hand = hand_of(table, 0) if table.solo else None
    yield "solo" if solo_hand else "board", screens.board(scene, solo_hand)
    yield "actions", screens.actions(scene)
    yield "place taken", screens.place_taken(scene)
    for entry in table.outbox[-4:]:
        if not isinstance(entry, Picture) and (shown := announcements.announcement(scene, entry)):
            yield type(entry).__name__, shown
    for number, seat in enumerate(table.seats):
        if seat.user and not solo_hand:
            yield f"hand {number}", screens.hand(scene, number, hand_of(table, number))
    if table.seats[0].user and not solo_hand:
        scene.reader, scene.with_hand = 0, True
        yield "hand 0", screens.hand(scene, 0, hand_of(table, 0))


def _drawn(table, language, viewer=1, earlier=None, first_table=False, **traits):
    """A person's own message, or with no viewer the board. `traits` are that message's."""
    record, voices = record_of(table, first_table), Voices(BOT, language, PAGE_KEY)
    venue = replace(record.venue_of(viewer) or record.board, **traits)
    scene = scene_in(voices, record, venue)
    if earlier:
        scene.follow(scene_of_ended(earlier, scene.voice))
    return scene, draw(record, venue, scene)


def _crowded(language, names):
    """Each lobby and turn with all that can be added to its keyboard."""
    shared = (replace(GROUP, language=language), replace(INLINE, language=language))
    for game, home in product(GAMES, (*shared, ByLink(language), SOLO)):
        lobby = lobby_of(game, (names[0], None, None) if home is SOLO else names, home=home)
        if home == ByLink(language):
            host = replace(lobby.seats[0], hosts=True)
            lobby = replace(lobby, seats=(host, *lobby.seats[1:]), invitation="0123456789abcdef")
        viewer = None if home in shared else 1
        *turns, last = course(lobby)
        yield "lobby", _drawn(lobby, language, viewer, first_table=True)[1]
        yield "options", _drawn(lobby, language, viewer, options_at=Stamp(0, 0))[1]
        if viewer:
            yield "lobby", _drawn(lobby, language, first_table=True, languages_page=0)[1]
        else:
            rematch = replace(lobby, seats=lobby.seats[:1])
            yield "lobby", _drawn(rematch, language, None, earlier=last)[1]
        for table in turns[:6]:
            stamp, follows = stamp_of(table), {} if viewer else {"follows": True}
            yield "hand", _drawn(table, language, languages_page=stamp.page)[1]
            yield "hand", _drawn(table, language, languages_page=stamp.page, **follows)[1]
            yield "hand", _drawn(table, language, app_language="xx", **follows)[1]
            if not viewer:
                yield "board", _drawn(table, language, None)[1]
            if has_one_message(home):
                yield "options", _drawn(table, language, None, options_at=stamp)[1]


def guided(game, names=NAMES):
    """The table at each press of a learner who makes the first move offered."""
    guide, chance = guide_to(game), Random(0)
    table = begun(lobby_of(game, (names[0], None, None), guide.players, home=Guided()))
    if game == "digits":
        yield from (after(table, 1, Browse(leaf)) for leaf in (1, 2, 4))
    while not table.ending:
        if awaited(table):
            table = after(table, commands.COMPUTER, computers.think(table, chance))
            continue
        yield table
        table = moved(table, (scripted_moves(table) or GAMES[game].legal_moves(table.state, 0))[0])
    yield table


def _guided_games(language, names):
    for table in (table for game in GAMES for table in guided(game, names)):
        scene, shown = _drawn(table, language)
        yield "guided", announcements.announcement(scene, Ended()) or shown


def _without_a_group(language, names):
    for game in GAMES:
        lobby = lobby_of(game, names, home=ByLink(language))
        host = replace(lobby.seats[0], hosts=True)
        linked = replace(lobby, seats=(host, *lobby.seats[1:]), invitation="0123456789abcdef")
        *_, last = course(linked)
        scenes = []
        for table in (linked, replace(linked, invitation=""), begun(linked), last):
            scene, shown = _drawn(table, language)
            scenes.append(scene)
            yield "by link" if table.state else "lobby", shown
            yield "actions", screens.actions(scene)
        yield "Ended", announcements.announcement(scenes[-1], Ended())
        yield from _comings_and_goings(begun(linked), language)
        voice = scenes[0].voice
        yield "rematch", invitations.rematch(voice, game, host.name, lobby.id, "0" * 16)
        inline = replace(lobby, home=replace(INLINE, language=language))
        voting = after(begun(inline), 1, AskToStop())
        for table in (inline, voting, replace(last, seats=inline.seats, home=inline.home)):
            yield "inline" if table.state else "lobby", _drawn(table, language, viewer=None)[1]
        elsewhere = (voting, lobby_of(game, names), lobby_of(game, names[:1], home=SOLO))
        scenes = [*scenes[1:3], *(scene_for(record_of(table), voice, 1) for table in elsewhere)]
        yield "tables", choosing.own_tables(voice, scenes)
        stop, cancel = intents.Stop(lobby.id), intents.Confirmation(1, "stop", False, None)
        reasons = (notices.WHICH_TABLE, notices.ONE_HAS_ENDED, notices.REMOVED_FROM_ONE)
        for command, reason in zip(("stop", "leave", None), reasons, strict=True):
            asked = choosing.question_about(voice.words, command, names[0], reason)
            yield (
                "which table",
                choosing.which_table(
                    voice, asked, scenes[:2], lambda _, stop=stop: stop, cancel, stop, stop
                ),
            )
        yield "offer", invitations.offer(voice_of(language), game)
    yield "invite", invitations.choice(voice_of(language, False))


def _side_tables(language, names):
    group = replace(GROUP, language=language)
    for game in GAMES:
        side = lobby_of(game, names, home=beside(group))
        few = replace(side, seats=side.seats[:1], unreachable=(1,))
        for table in (side, few, begun(side), after(begun(side), 1, AskToStop())):
            record, voices = record_of(table), Voices(BOT, language, PAGE_KEY)
            scene = scene_in(voices, record, record.venues[0])
            yield "side table", draw(record, record.venues[0], scene)
            yield "by link" if table.state else "lobby", _drawn(table, language)[1]
            yield "actions", screens.actions(scene)
        yield "place taken", screens.place_taken(scene_of(begun(side), language), game)
        heat = replace(lobby_of(game, names, 4, home=side.home), fixture=Fixture(2, 16))
        heat = replace(heat, part_of=heat.id)
        final = replace(heat, home=group, fixture=Fixture(4, 1, True))
        for lobby in (heat, final):
            first, *_, last = course(lobby)
            hurried, gone = after(first, CLOCK, commands.Hurry(15)), after(first, 1, Leave())
            stopped = after(first, commands.OPERATOR, commands.CutShort())
            for table in (first, hurried, stopped, last, replace(last, seats=gone.seats)):
                for viewer in (1, None) if lobby is final else (1,):
                    scene, shown = _drawn(table, language, viewer)
                    yield "hand" if viewer else "board", shown
                    yield "actions", screens.actions(scene)
                    if table.ending:
                        yield "Ended", announcements.announcement(scene, Ended())


def _comings_and_goings(table, language):
    left = after(table, 1, Leave(undoable=True))
    removed = after(table, 1, Unseat(2))
    revived = after(after(table, person(9, Role.ADMIN), AskToStop(undoable=True)), 9, Undo("stop"))
    for changed in (left, after(left, 1, Undo("leave")), removed, revived):
        for viewer in (1, 2):
            scene, shown = _drawn(changed, language, viewer)
            yield "by link", shown
            if told := announcements.announcement(scene, changed.outbox[-1]):
                yield type(changed.outbox[-1]).__name__, told
    for undo in (intents.Undo(table.id, "leave", 5_000_000_001_000), intents.UndoEnd(table.id)):
        yield "undo", offer_to_undo(scene.voice, screens.heading(scene), scene.name(0), undo)


def _lessons(language, names):
    for plan in (Plan(deals=8), Plan("daily", 2, False, day=740_000, streak=3), Plan("contest", 2)):
        table = begun(lobby_of(LESSON.name, names, 1, home=Lesson(plan)))
        while not table.ending:
            steps = (
                [Answer(-1), KeyLeft(1), Answer(7), GoOn()] if table.state.question else [Place(0)]
            )
            steps += [] if table.state.question else [Hint(), Hint()] * (plan.kind == "practice")
            for move in (
                steps if table.state.question else [*steps, Arrange(number_of(table.state.cards))]
            ):
                table = moved(table, move)
                scene, shown = _drawn(table, language)
                yield "lesson", announcements.announcement(scene, Ended()) or shown
            if len(table.state.marks) == 1 and not table.state.question:
                for ending in (Ending.STOPPED, Ending.CUT_SHORT)[: 1 + (plan.kind == "contest")]:
                    scene, shown = _drawn(replace(table, ending=ending), language)
                    yield from (
                        ("lesson", e) for e in (shown, announcements.announcement(scene, Ended()))
                    )
    learning = Learning([(0, Progress(21, 9, 21, 15))], cards=3, streak=2)
    yield "lesson", records.me(voice_of(language, False), 1, "Ann", {}, {}, (), learning)
    people = [seat.name for seat in lobby_of("digits", names).seats if seat.user]
    marks = [
        (Mark(9 * at, False, (mistake,)),) * (1 + at % 2) for at, mistake in enumerate(Mistake)
    ]
    marks += [(), (Mark(0, True),) * 2]
    pupils = [
        Entrant(user, name, "", Answers(each))
        for user, (name, each) in enumerate(zip(cycle(people), marks, strict=False), 1)
    ]
    for place in (ChatPlace(1), ChatPlace(-1)):
        voice = voice_of(language, not place.private)
        fresh = Competition(
            id="Ab3_-xYz",
            code="0" * 16,
            programme=Contest(2),
            seed=0,
            opener=1,
            opener_name=people[0],
            place=place,
            title=people[-1] * (not place.private),
            language=language,
            opened=1_800_000_000,
        )
        begun_ = replace(fresh, entrants=tuple(pupils), open_to_all=True)
        begun_ = replace(begun_, poster=Poster(begun_.tally))
        over = replace(begun_, closing=Closing(0))
        shown = [poster.poster(voice, each) for each in (fresh, begun_, over)]
        shown += [report.own_contests(voice, [begun_, over][: 1 + place.private], "UTC")]
        if place.private:
            shown += [*report.progress(voice, begun_, "UTC"), *report.report(voice, over, "UTC")]
        else:
            shown.append(poster.results(voice, over))
        yield from (("contest", each) for each in shown)


def _for_the_owner(voice):
    troubles = [
        Trouble(
            kind,
            0,
            95,
            93,
            "/var/lib/tgbot & co" * (kind in (TroubleKind.DISK, TroubleKind.BACKUP_FAILED)),
        )
        for kind in TroubleKind
    ]
    for trouble in troubles:
        yield f"{trouble.kind} begins", owner.begun(voice, [trouble])
        yield f"{trouble.kind} ends", owner.ended(voice, trouble)
    games = Counter({"society": 12, "digits": 3, LESSON.name: 1, "?": 1})
    busy = Overview(
        troubles=troubles[:2],
        workers=3,
        tables_by_state=Counter({"playing": 14, "lobby": 1, "paused": 1, "set aside": 1}),
        tables_by_game=games,
        tables_by_where=Counter({"group": 10, "link": 3, "inline": 2, "solo": 2}),
        people_playing=40,
        finished_today=games,
        finished_in_7_days=games,
        deliveries_owed=5,
        delivery_delay_seconds=3.5,
        allowance_used=0.42,
        draining=True,
        blocked=2,
        redis_memory_used=0.5,
        seconds_since_daily_backup=40_000,
    )
    yield "status", owner.status(voice, busy)
    yield "not the owner", voice.screen([owner.how_to_become_one(voice.words, 123456789)])


def _reviews(language, names):
    lessons = (
        hindsight.Lesson(16, 15, 25, Limit(32), Limit(12), 0.31, 0.02, 83, 28, 11),
        hindsight.Lesson(2, 0, 0, Pass(), Bid(1), 0.05, 0.01, 83, 0, 2),
        hindsight.Lesson(3, 6, 4, Bid(44), Pass(), 0.01, 0.001, 44, 44, 0),
    )
    for game, seed in product(GAMES, range(1, 4)):
        tables = list(course(lobby_of(game, names), seed))
        states, last = [each.state for each in tables], tables[-1]
        scene = scene_of_ended(last, voice_of(language, False))
        for seat in range(len(last.seats)):
            if game == "digits":
                found = GAMES[game].review(states, (), seat)
            else:
                found = Hindsight(states[0].hands, last.state.sales, lessons[: 3 * (seat % 2)])
            yield "review", reviews.review(scene, Retrospect(last, seat, found))


def _history(finishes, names):
    openings = [opening_of(lobby_of("digits", names, home=home), 1) for home in (GROUP, ByLink())]
    games = [*zip(finishes[1::2], cycle([*openings, None]), strict=False)][:4]
    return HistoryLeaf(1, 4, games, has_older=True) if games else HistoryLeaf(0, 0, [], False)


def _menus(voice, names):
    people = [seat.name for seat in lobby_of("digits", names).seats if seat.user]
    standings = {
        user: Standing(name, 30 - user, 3, games=21 + user, wins=user)
        for user, name in enumerate(people, 1)
    }
    for page in (
        menus.greeting,
        help_,
        menus.which_to_learn,
        menus.languages,
        menus.language_set,
        menus.games,
        menus.which_rules,
    ):
        yield page.__name__, page(voice)
    for game in GAMES:
        yield "rules", menus.rules(voice, game)
        yield "lobby opened", menus.lobby_opened(voice, game, people[0])
    every_rule = frozenset(rule for game in GAMES.values() for rule in game.house_rules)
    yield "settings", settings(voice, Preferences(), 60)
    yield "settings", settings(voice, Preferences(admins_only=True, rules=every_rule), 0)
    for known in ({}, standings):
        here, everywhere = dict.fromkeys(GAMES, known), dict.fromkeys(GAMES, (*known.values(),))
        yield "top", records.top(voice, here)
        finishes = [
            Finish(2, user, "Ab3_-xYz", game, bool(user % 2), user * 30_000, user - 1, 4)
            for user in known
            for game in GAMES
        ]
        yield "week", records.top_of_week(voice, here, finishes)
        yield "history", reviews.history(voice, _history(finishes, names), 240_000)
        yield "me", records.me(voice, 1, people[0], here, everywhere, [Rivalry(people[1], 2, 1, 0)])
    for act in ("stop", "leave", "erase", "unseat", "contest", "night"):
        yield (
            "question",
            question(voice, act, 5_000_000_001_000, named(voice.words, people[0]), "Ab3_-xYz"),
        )
    yield "privacy", records.privacy(voice)
    yield from _for_the_owner(voice)


@cache
def every_screen(language, names=NAMES):
    """Pairs of a kind and a screen, with no repeats."""
    found = [pair for table in every_table(names) for pair in screens_of(table, language)]
    found += [*_without_a_group(language, names), *_lessons(language, names)]
    found += [*_side_tables(language, names), *night_screens(language, names)]
    found += _reviews(language, names)
    found += [*_crowded(language, names), *_guided_games(language, names)]
    for in_group in (True, False):
        found += _menus(voice_of(language, in_group), names)
    return list({repr(screen): (kind, screen) for kind, screen in found}.values())


def _acknowledged(words, before, seat, move, then):
    hands = hand_of(before, seat), hand_of(then, seat)
    return SCREENS[before.game].acknowledge(words, move, *hands)[0]


@cache
def every_popup(language):
    """As markup, before `popup` finishes it."""
    words = words_in(language)
    texts = [
        words.say(text, **dict.fromkeys(("first", "second"), 9999))
        for name, text in vars(notices).items()
        if name.isupper() and isinstance(text, str)
    ]
    for game, reasons in REASONS.items():
        texts += [notices.explain(words, Refusal(reason, (9999, 9)), game) for reason in reasons]
    texts += [notices.answers_are_private(words), *night_popups(words)]
    texts += [menus.brief_rules(words, game) for game in GAMES]
    texts.append(_acknowledged(words, *_arranged_ahead(NAMES)))
    for seed in range(30):
        table = begun(lobby_of("digits", players=2, rules=[WORK_IT_OUT]), seed)
        for before, move, then in coached(table):
            texts.append(_acknowledged(words, before, awaited(before), move, then))
    for move in (NextWay(), PaySuggested()):
        table = _spoilt_for_choice(NAMES)
        texts.append(_acknowledged(words, table, awaited(table), move, moved(table, move)))
    for table in every_table(NAMES):
        if (seat := awaited(table)) is None:
            continue
        texts.append(SCREENS[table.game].glance(words, hand_of(table, seat)))
        if peek := extras_of(table.game).peek:
            texts.append(peek(words, seat_view_of(table, seat), seat))
        if table.seats[seat].playing and not table.on_break:
            moves = GAMES[table.game].legal_moves(table.state, seat)
            for move in (moves[0], moves[-1]):
                texts.append(_acknowledged(words, table, seat, move, moved(table, move)))
    return sorted(set(texts))
