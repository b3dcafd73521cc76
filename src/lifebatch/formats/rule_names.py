"""A written file holds only the name of a rule table. These checks see that the name will do."""

from contextlib import suppress
from contextvars import ContextVar

from lifebatch.core.rules.table import act_alike
from lifebatch.errors import LifebatchError, Warn
from lifebatch.files import decoding, is_direct
from lifebatch.formats import format_named
from lifebatch.formats.own_table import count_tables
from lifebatch.patterns import Rule
from lifebatch.patterns.rule import rule_from
from lifebatch.rulefiles import EXTENSION, FOLDERS, RuleFiles, rule_named

# A worker that cannot see the user's folders notes the rule of each output here, by its path.
NAMES_TO_CHECK: ContextVar[dict[str, Rule] | None] = ContextVar("names_to_check", default=None)


def check_rule_name(rule: Rule, path: str, format: str, warn: Warn) -> None:
    """Warns if a file that is written to a path would be read with another rule."""
    if not rule.family.needs_its_file or format_named(format).holds_only_cells:
        return
    check_loses_no_table(path)
    if (put_off := NAMES_TO_CHECK.get()) is not None:
        put_off[path] = rule
    elif doubt := doubt_about_name(rule, path):
        warn(doubt)


def doubt_about_name(rule: Rule, path: str) -> str | None:
    name = str(rule)
    try:
        meant = rule_from(rule_named(name, RuleFiles.beside(path)))
    except LifebatchError:
        if not rule.family.is_given_by_path:
            return None
        folder = "the current folder" if is_direct(path) else "the output's folder"
        return (
            f"the output names its rule {name}, but that name alone finds no table to read it "
            f"back with; copy the table to {name}{EXTENSION} in {folder} or one of {FOLDERS}"
        )
    if meant == rule or act_alike(meant.family, rule.family):
        return None
    return (
        f"the output names its rule {name}, but that name alone means another rule than the "
        "table that was used; rename the table, or give --rule PATH when you read the output"
    )


def check_loses_no_table(path: str) -> None:
    text = b""
    if not is_direct(path):
        with suppress(LifebatchError):  # There is usually no such file yet.
            text = decoding.plain_text(decoding.gunzipped(decoding.load_file(path)))
    if count_tables(text):
        raise LifebatchError(f"the rule table in {path} would be lost; write to another file")
