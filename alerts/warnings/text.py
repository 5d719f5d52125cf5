"""Putting what is owed into words: one sentence that fits an SMS, then the details in lines."""

from collections import defaultdict
from collections.abc import Iterator

from alerts.risk.hazards import HAZARDS, HIGH, SEVERE, advice, hazards_name, level_name
from alerts.risk.settings import RiskSettings
from alerts.warnings.owed import Item, Owed
from alerts.warnings.rules import News
from alerts.wording.formats import day_name, places_name
from alerts.wording.phrases import Phrase, term
from alerts.wording.templates import Words, templates

#: Up to this many items get a line each. More are grouped by district and level.
MOST_LINES = 8
#: Up to this many are named within their groups. More are counted, so that a robot needs one post.
MOST_NAMES = 30
MOST_DISTRICTS = 40

LEVEL_PHRASES = {
    News.RISES: Phrase("risen to|{level}"),
    News.LOWERS: Phrase("{level} (down from severe)"),
}
MIXED = Phrase("{level} at worst")
EXCEPTIONAL = Phrase("{level} and exceptional")
NOT_SEVERE = Phrase("no longer severe")
PASSED = Phrase("risk|past")
LINE = Phrase("{place}: {hazard} {level} on {day}")
CLEARED = Phrase("{place}: {hazard} risk has passed")
RARE = Phrase(", rare for the place")
SPOKEN = {"°C": Phrase("in a message|°C"), "°F": Phrase("in a message|°F")}
MORE = Phrase("And {count} more; see the dashboard.")


def word(
    settings: RiskSettings, owed: Owed, language: str, workload: tuple[int, int] | None, lines: bool
) -> Words:
    """`workload` is the knocks and calls on the person's list today; `lines` adds the details."""
    items = sorted(owed.items, key=_worst_first)
    template, variables = _headline(settings, items, language, workload)
    return Words(template, variables, tuple(_details(settings, items, language)) if lines else ())


def _worst_first(item: Item) -> tuple[object, ...]:
    return -item.level, item.day, -(item.worst.value or 0 if item.worst else 0)


def _headline(
    settings: RiskSettings, items: list[Item], language: str, workload: tuple[int, int] | None
) -> tuple[str, dict[str, str]]:
    news, standing = [each for each in items if each.news], [each for each in items if each.level]
    # A declaration's words are for its own places, and would hide a warning of any other.
    raised = any(each.news in (News.OPENS, News.RISES, News.MORNING) for each in news)
    declared = [each for each in news if each.news is News.DECLARED and not raised]
    # "Three communities are clear" would read as an all-clear for those that are not.
    one_cleared = len(_places(news)) == 1 and not any(each.level for each in news)
    about = declared or (news if one_cleared or not standing else standing)
    top, today = about[0], about[0].topic.situation.today
    # The worst may come tomorrow, but a today that nobody has heard of must be named too.
    today_too = top.day > today and any(
        each.news in (News.OPENS, News.DECLARED) and each.topic.situation.today_level
        for each in about
    )
    hazards = {each.topic.hazard for each in about}
    variables = {
        "place": places_name(_places(about), language),
        "day": day_name(today if today_too else top.day, language),
        "hazard": hazards_name(hazards, language),
        "level": _level(about, today_too).say(language, level=level_name(top.level, language)),
    }
    # A list is today's, so it cannot share a sentence with tomorrow's rise.
    listed = bool(workload and any(workload) and top.day == today)
    if workload and listed:
        variables |= {"listed": str(sum(workload)), "knocks": str(workload[0])}
    if declared and (declaration := top.topic.declaration):
        basis = Phrase("the duty office's decision")
        if declaration.colour:
            signal = Phrase("the weather bureau's {colour} signal")
            basis = Phrase(signal.key, colour=term("colour", declaration.colour))
        return "declaration", variables | {"basis": basis.say(language)}

    hazard, worst = HAZARDS[top.topic.hazard], top.worst
    figures = {name: worst and getattr(worst, field) for name, field in hazard.variables.items()}
    # The hazard's own words are for one hazard, and figures that explain the level.
    own = len(hazards) == 1 and None not in figures.values() and not top.is_declared
    if own and worst:
        unit = settings.unit_of(hazard.name)
        variables |= {name: str(round(unit.shown(value or 0))) for name, value in figures.items()}
        variables["rule"] = term("weather", worst.rule or "index").say(language)
    if listed:
        with_list = f"{hazard.name}_visits"
        return with_list if own and with_list in templates() else "visits", variables
    return hazard.name if own else "risk" if top.level else "risk_over", variables


def _places(items: list[Item]) -> list[str]:
    return list({i.topic.community.id: i.topic.community.short_name for i in items}.values())


def _level(items: list[Item], today_too: bool) -> Phrase:
    top = items[0]
    if top.worst is None:
        return NOT_SEVERE if top.level else PASSED
    if items[-1].level != top.level or (today_too and top.level == SEVERE):
        return MIXED
    if top.topic.situation.exceptional_on:
        return EXCEPTIONAL
    return (top.news and LEVEL_PHRASES.get(top.news)) or Phrase("as it is|{level}")


def _details(settings: RiskSettings, items: list[Item], language: str) -> Iterator[str]:
    reasons = {
        (d.author, d.reason): None
        for i in items
        if i.news is News.DECLARED and (d := i.topic.declaration)
    }
    for author, reason in list(reasons)[:MOST_LINES]:
        yield Phrase("From {author}: {reason}").say(
            language, author=author, reason=" ".join(reason.split())
        )
    if len(items) > MOST_LINES:
        yield from _by_district(items, language)
    elif len(items) > 1 or (items[0].worst and not items[0].is_declared):
        yield from (_line(settings, each, language) for each in items)
    # One hazard's advice is in its own template.
    hazards = {each.topic.hazard for each in items if each.level >= HIGH}
    if len(hazards) > 1:
        yield advice(hazards, language, settings.degrees)


def _line(settings: RiskSettings, item: Item, language: str) -> str:
    hazard, worst = HAZARDS[item.topic.hazard], item.worst
    line = (LINE if item.level else CLEARED).say(
        language,
        place=item.topic.community.name,
        hazard=hazard.label,
        level=level_name(item.level, language),
        day=day_name(item.day, language),
    )
    if worst is None or worst.value is None:
        return line
    unit = settings.unit_of(hazard.name)
    air_c = worst.air_c and round(unit.shown(worst.air_c))
    # The history model forecasts the heat index alone.
    no_air = worst.air_c is None and "air_c" in hazard.variables.values()
    words = Phrase(", feels like {value} {unit}") if no_air else hazard.figures
    value = round(unit.shown(worst.value))
    figures = words.say(language, air_c=air_c, value=value, unit=SPOKEN.get(unit.symbol))
    return line + figures + RARE.say(language) * (worst.exceptional or worst.rule == "rare")


def _by_district(items: list[Item], language: str) -> Iterator[str]:
    districts: dict[str, dict[tuple[str, int], list[str]]] = defaultdict(lambda: defaultdict(list))
    for each in items:
        place = each.topic.community
        districts[place.district][each.topic.hazard, each.level].append(place.short_name)
    named = Phrase("{hazard} {level} in {names}")
    counted = Phrase("{hazard} {level} in {count}")
    for district, groups in list(districts.items())[:MOST_DISTRICTS]:
        parts = (
            (named if len(items) <= MOST_NAMES else counted).say(
                language,
                hazard=HAZARDS[hazard].label,
                level=level_name(level, language) if level else PASSED,
                names=tuple(names),
                count=len(names),
            )
            for (hazard, level), names in groups.items()
        )
        levels = Phrase("between clauses|; ").say(language).join(parts)
        yield (
            Phrase("{where}: {reason}").say(language, where=district, reason=levels)
            if district
            else levels
        )
    if len(districts) > MOST_DISTRICTS:
        yield MORE.say(language, count=len(districts) - MOST_DISTRICTS)
