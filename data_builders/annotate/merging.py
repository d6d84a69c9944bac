"""Join one tab's edits to what others have saved since it was filled in."""

from __future__ import annotations

from typing import Any

from punsuite.data_builders.annotate.desk import Form
from punsuite.errors import InputError

# A field's name, and for a part of a hop also the hop's id and the part.
Place = tuple[Any, ...]


class ClashError(InputError):
    """Two people, or two tabs, have changed the same field."""


def merged(shown: Form, typed: Form, known: Form, stored: Form) -> Form:
    """`stored`, with what was changed from `shown` to `typed`. A clash raises `ClashError`.

    `known` is `shown` as the file had it, which tidies text.
    """
    before, mine, theirs = _flat(known), _flat(typed), _flat(stored)
    changes = {place: mine.get(place) for place in changed_places(shown, typed)}
    for place, value in changes.items():
        if theirs.get(place) not in (before.get(place), value):
            raise ClashError(f"another tab or program has changed {_describe(place, theirs.get(place), typed)}")
    return _nested({**theirs, **changes})


def caught_up(known: Form, shown: Form, typed: Form, stored: Form) -> Form:
    """What a tab knows of the file once its edit is stored: the fields that it changed, and no others."""
    now, mine = _flat(stored), _flat(typed)
    changes = {place: now.get(place, mine.get(place)) for place in changed_places(shown, typed)}
    return _nested({**_flat(known), **changes})


def changed_places(old: Form, new: Form) -> list[Place]:
    before, after = _flat(old), _flat(new)
    return [place for place in {**before, **after} if before.get(place) != after.get(place)]


def _flat(form: Form) -> dict[Place, Any]:
    flat: dict[Place, Any] = {(name,): value for name, value in form.items()}
    if "hops" in form:
        flat["hops",] = [hop["id"] for hop in form["hops"]]
        flat |= {("hops", hop["id"], part): value for hop in form["hops"] for part, value in hop.items()}
    return flat


def _nested(flat: dict[Place, Any]) -> Form:
    form = {place[0]: value for place, value in flat.items() if len(place) == 1}
    if "hops" in form:
        parts = [(*place[1:], value) for place, value in flat.items() if len(place) > 1]
        form["hops"] = [{part: value for hop, part, value in parts if hop == each} for each in form["hops"]]
    return form


def _describe(place: Place, value: Any, form: Form) -> str:
    name = f"the {place[0].replace('_', ' ')}"
    if len(place) > 1:
        ids = [hop["id"] for hop in form["hops"]]
        name = f"the {place[2]} of hop {ids.index(place[1]) + 1}" if place[1] in ids else "the hops"
    return f'{name} to "{value[:200]}"' if value and isinstance(value, str) else name
