"""The page's HTTP interface."""

import hashlib
import math
import os
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, request
from werkzeug.exceptions import HTTPException

from newwords.errors import NewwordsError
from newwords.review import guards
from newwords.review.decisions import ACCEPTED, REJECTED
from newwords.review.journal import Step
from newwords.review.reviewer import Reviewer

HOSTS = ("jieba", "pkuseg")
LARGEST_REQUEST = 1 << 16
Json = dict[str, Any]

api = Blueprint("api", __name__, url_prefix="/api")


def create_app(reviewer: Reviewer) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, REVIEWER=reviewer)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # Evidence keeps the order of its columns.
    app.before_request(guards.refuse_other_sites)
    app.after_request(guards.add_headers)
    app.after_request(_type_scripts)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(api)
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    for mendable in (NewwordsError, OSError):
        app.register_error_handler(mendable, lambda error: ({"error": str(error)}, 400))
    return app


def _type_scripts(response: Response) -> Response:
    """Windows often calls them text/plain, and a browser will not run that as a module."""
    if request.path.endswith(".js") and response.status_code == 200:
        response.mimetype = "text/javascript"
    return response


def _reviewer() -> Reviewer:
    return current_app.config["REVIEWER"]


def _review_id() -> str:
    paths = (_reviewer().word_list.path, _reviewer().journal.path)
    return hashlib.sha256(b"\0".join(os.fsencode(path.resolve()) for path in paths)).hexdigest()[:16]


@api.before_request
def refuse_other_reviews() -> None:
    """A tab left open must not write into the review of another list that now has this port."""
    if request.args.get("review", _review_id()) != _review_id():
        abort(409, "another review now runs at this address: reload the page")


@api.get("/words")
def words() -> Json:
    """The whole list, by columns: the page searches and sorts it without asking again."""
    reviewer = _reviewer()
    candidates = reviewer.word_list.current()
    rows = candidates.by_word.values()
    names = dict.fromkeys(name for row in rows for name in row.evidence)
    return {
        "review": _review_id(),
        "stamp": candidates.stamp,
        "name": reviewer.word_list.path.name,
        "decisionsFile": str(reviewer.journal.path),
        "characters": reviewer.concordance.characters,
        "isSample": reviewer.concordance.is_sample,
        **{name: [getattr(row, name) for row in rows] for name in ("word", "score", "count", "kind", "jieba")},
        "marked": [row.word for row in rows if row.accepted],
        "evidence": [[name, [row.evidence.get(name) for row in rows]] for name in names],
    }


@api.get("/word")
def word() -> Json:
    text = request.args.get("text", "")
    found, cuts = _reviewer().inspect(text)
    row = _reviewer().word_list.current().by_word.get(text)
    return {**vars(found), "cuts": [cut._asdict() for cut in cuts], "example": row.example if row else ""}


@api.get("/changes")
def changes() -> Json:
    return _outcome(None)


@api.post("/decide")
def decide() -> Json:
    verdict = _given("verdict", str, type(None))
    if verdict not in (ACCEPTED, REJECTED, None):
        abort(400, f"the verdict must be {ACCEPTED}, {REJECTED} or null")
    return _outcome(_reviewer().decide(_given("word", str), verdict))


@api.post("/correct")
def correct() -> Json:
    return _outcome(_reviewer().correct(_given("word", str), _given("replacement", str)))


@api.post("/accept-above")
def accept_above() -> Json:
    score = _given("score", int, float)
    if not -math.inf < score < math.inf:
        abort(400, "the score must be a finite number")
    if _given("stamp", str) != _reviewer().word_list.current().stamp:
        abort(400, "the word list has just changed: choose the cut-off again")
    return _outcome(_reviewer().accept_above(score))


@api.post("/undo")
def undo() -> Json:
    return _outcome(_reviewer().journal.undo())


@api.post("/redo")
def redo() -> Json:
    return _outcome(_reviewer().journal.redo())


@api.post("/export")
def export() -> Json:
    if (host := _given("host", str)) not in HOSTS:
        abort(400, f"the host must be {' or '.join(HOSTS)}")
    text, remarks = _reviewer().export(host, undecided=_given("undecided", bool))
    return {"name": f"{_reviewer().word_list.path.stem}.{host}.txt", "text": text, "remarks": remarks}


def _given(name: str, *types: type) -> Any:
    body = request.get_json()
    if not isinstance(body, dict) or name not in body or type(body[name]) not in types:
        abort(400, f"the request needs {name}, as {types[0].__name__}")
    return body[name]


def _outcome(step: Step | None) -> Json:
    """The step just taken, and all that the page has yet to hear of, from itself or another tab."""
    since = request.args.get("since", 0, int)
    changed = _reviewer().journal.changes(since if 0 <= since < 1 << 62 else 0)
    steps = {"step": step, "undo": changed.undo, "redo": changed.redo}
    return {
        **vars(changed),
        **{name: step and step._asdict() for name, step in steps.items()},
        "stamp": _reviewer().word_list.current().stamp,
    }
