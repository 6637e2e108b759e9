"""What the host sees of an open ballot: the link for colleagues, the turnout, and a sheet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import segno
import streamlit as st

from sumcurve.analysis.figures import counted
from sumcurve.analysis.sides import Side, run_names, sides_of
from sumcurve.dashboard import ballot_server
from sumcurve.dashboard.frame import explained, is_read_only, notify, refresh, show
from sumcurve.home import Home
from sumcurve.library.library import Library
from sumcurve.library.voting import ballots
from sumcurve.library.voting.ballots import BLIND_CHOICES, HOST, Ballot, BlindVote, Booth
from sumcurve.pages import compare
from sumcurve.pages.blocks import Caption, Card, Cards, Code, Paragraph, Sentence
from sumcurve.pages.votes.ballots import ballots_of, side_keys
from sumcurve.render.markup import tag

_TURNOUT_SECONDS = 2
_CODE_PIXELS = 340


@contextmanager
def fresh_library() -> Iterator[Library]:
    """A dialog or a timer runs again by itself, after the page's connection has closed."""
    with (home := Home.current()).open() as db:
        yield Library(home, db)


def choose_two_sides(
    library: Library, run_id: int, keys: Sequence[str], labels: tuple[str, str]
) -> tuple[Side, Side]:
    """From any runs. It starts on `keys`, or else on the two that the run is about."""
    studies = [library.study(n) for n in dict.fromkeys([run_id, *library.runs])]
    runs = run_names(studies)
    sides = {side.key: side for study in studies for side in sides_of(study)}
    names = {key: f"{side.label} ({runs[side.study.run.id]})" for key, side in sides.items()}
    first = [key for key in keys or _likely_sides(library, run_id) if key in sides]
    order = list(dict.fromkeys([*first, *sides]))
    a = st.selectbox(labels[0], order, 0, names.__getitem__)
    b = st.selectbox(labels[1], order, min(1, len(order) - 1), names.__getitem__)
    return sides[a], sides[b]


def _likely_sides(library: Library, run_id: int) -> Sequence[str]:
    """Those of the run's last ballot, or else those on which Compare opens."""
    if voted := [each for each in ballots_of(library, run_id) if each.a.run_id == run_id]:
        return side_keys(voted[0])
    return compare.build(library, compare.Query.model_validate({"run": run_id})).query.side or ()


def host_controls(library: Library, ballot: Ballot) -> None:
    if is_read_only():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Close the ballot and show the result", type="primary"):
            ballots.close_ballot(library.db, ballot.id)
            st.rerun()
        if not ballots.takes_votes(ballot):
            return
        is_voting_here = st.toggle("Vote on this screen")
        _turnout(ballot)
    booth = Booth(library.home, ballot)
    if is_voting_here:
        _sheet(booth, ballot.uid)
    else:
        with explained():
            _invitation(booth)


def _invitation(booth: Booth) -> None:
    if listener := ballot_server.running(booth.token):
        st.html(str(tag("img", src=_code(listener.link), width=_CODE_PIXELS, alt="QR code")))
        show(Code(listener.link))
        st.button("Stop the link", on_click=listener.stop)
        return
    addresses = ballot_server.addresses()
    address = st.selectbox(
        "Network", addresses, format_func=lambda each: f"{each} ({addresses[each]})", width=360
    )
    if address and st.button("Let colleagues vote from their devices"):
        ballot_server.start(booth, address)
        st.rerun()
    show(
        Caption(
            "Anyone on that network who has the link can then read this ballot's texts, and vote. "
            f"The link is not encrypted, and ends after {ballot_server.HOURS} hours."
        )
    )


def _code(link: str) -> str:
    """Black on white in either theme, as cameras expect."""
    return segno.make_qr(link).png_data_uri(scale=12)


@st.fragment(run_every=_TURNOUT_SECONDS)
def _turnout(ballot: Ballot) -> None:
    with explained(), fresh_library() as library:
        # Another tab may have closed it.
        if (stored := ballots.find_ballot(library.db, ballot.id)) is None or stored.closed:
            refresh()
        found = ballots.turnout(library.db, ballot)
        so_far = f"{found.finished:,} of {counted(found.voters, 'voter')} finished"
        so_far += f", with {counted(found.votes, 'vote')} so far."
        show(Sentence(so_far if found.votes else "Nobody has voted yet.", is_minor=True))


def _sheet(booth: Booth, uid: str) -> None:
    """The host's own vote, or the room's by a show of hands. It counts as one voter."""
    revisited = f"revisited-{uid}"
    number = st.session_state.get(revisited, booth.next_question(HOST))
    if number is None:
        notify("This screen has voted on every topic.", "success")
        st.button("Back", on_click=st.session_state.update, args=[{revisited: len(booth) - 1}])
        return
    sheet = booth.sheet(HOST, number)
    key, options = f"{uid}-{number}", list(BLIND_CHOICES)
    with st.form(f"sheet-{key}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choice = st.radio(
                f"**Which summary is better? {number + 1} of {len(booth)}**",
                options,
                options.index(sheet.vote.choice) if sheet.vote.choice else None,
                BLIND_CHOICES.__getitem__,
                key=f"choice-{key}",
                horizontal=True,
            )
            is_cast = st.form_submit_button("Vote", type="primary")
            if number and st.form_submit_button("Back"):
                st.session_state[revisited] = number - 1
                st.rerun()
        vote = _with_remarks(sheet.vote._replace(choice=choice or ""), key)
    summaries = [
        Card(f"Summary {n}", [Paragraph(text or ballots.NO_SUMMARY)])
        for n, text in enumerate(sheet.summaries, 1)
    ]
    if is_cast:
        with explained():
            booth.cast(HOST, number, vote)
            st.session_state.pop(revisited, None)
            st.rerun()
    show(Cards(summaries, [Card("Source", list(map(Paragraph, sheet.source)))]))


def _with_remarks(vote: BlindVote, key: str) -> BlindVote:
    """The fields for its labels and its comment."""
    *label_columns, comment_column = st.columns(3)
    labels = []
    for n, (column, label) in enumerate(zip(label_columns, vote.labels, strict=True), 1):
        offered = list(dict.fromkeys(filter(None, [*ballots.LABELS, label])))
        chosen = column.selectbox(
            question := f"Anything wrong with summary {n}?",
            offered,
            offered.index(label) if label else None,
            key=f"label-{key}-{n}",
            placeholder=question,
            label_visibility="collapsed",
            accept_new_options=True,
        )
        labels.append(chosen or "")
    comment = comment_column.text_input(
        "Comment",
        vote.comment,
        max_chars=ballots.MAX_COMMENT_LENGTH,
        key=f"comment-{key}",
        placeholder="A comment, if you like",
        label_visibility="collapsed",
    )
    return BlindVote(vote.choice, (labels[0], labels[1]), comment)
