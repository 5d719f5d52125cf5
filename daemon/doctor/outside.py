"""Checks of the outside services: forecast sources and channels."""

import socket
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from urllib.request import getproxies, proxy_bypass

import httpx
from sqlalchemy import Connection

from alerts.channels.base import Channel
from alerts.days import local_day
from alerts.outbox import unreached
from alerts.outbox.alarms import standing_since
from alerts.outbox.budget import MOST_A_DAY
from alerts.outbox.channel_alarms import template_faults
from alerts.outbox.channel_state import ChannelState
from alerts.outbox.dispatch import check_keys
from alerts.patrol.digests import UNTOLD
from alerts.patrol.emergencies import any_unheard
from alerts.risk.communities import Community
from alerts.risk.grading import INDEX
from alerts.risk.hazards import HAZARDS
from alerts.risk.scales import uncalibrated
from alerts.wording.phrases import Phrase
from daemon.doctor.findings import Finding, some
from daemon.health import stale_hazards, troubled_channels
from daemon.settings import Settings
from db.engine import cause
from workers.fetch.source import knows
from workers.fetch.sources import forecast_sources
from workers.forecast.hours import calendar_from
from workers.pace import REACHES, describe_pace, fetch_gap

TIMEOUT_SECONDS = 5
#: The weather models run this often, so a slower pace misses some of their runs.
SLOW_PACE = {"heat": timedelta(hours=6), "pm25": timedelta(hours=24)}


def check_the_network(source: str) -> Phrase:
    return Phrase(
        "Check the network, any proxy (HTTPS_PROXY) and [sources.{source}].", source=source
    )


def check_sources(settings: Settings, place: Community, now: datetime) -> Iterator[Finding]:
    """Ask each source for one real place, as the service would."""
    calendar = calendar_from(local_day(now, place.zone), place.zone)
    main, *backups = forecast_sources(settings.sources)
    met = settings.sources.met_norway
    if "heat" in settings.hazards and settings.sources.uses(met) and met.lacks_contact:
        text = Phrase("Heat has no backup source: MET Norway may not be asked without a contact.")
        remedy = Phrase("Set `contact` under [sources.met_norway].")
        yield Finding("sources", "warn", text, remedy)
    for source, hazard in [
        (s, h) for s in (main, *backups) for h in settings.hazards if knows(s, h)
    ]:
        fetched = source.fetch(hazard, [place], calendar)
        asked = {"source": source.name, "hazard": HAZARDS[hazard].label}
        if not fetched.error and (fetched.hourly == fetched.hourly).any():
            text = Phrase("{source} gives a {hazard} forecast.", **asked)
            yield Finding("sources", "ok", text)
            continue
        why = fetched.error.reason if fetched.error else Phrase("it is empty")
        text = Phrase("{source} gives no {hazard} forecast ({why}).", why=why, **asked)
        remedy = check_the_network(source.name)
        yield Finding("sources", "fail" if source is main else "warn", text, remedy)


def check_stored(connection: Connection, settings: Settings, now: datetime) -> Iterator[Finding]:
    if stale := stale_hazards(connection, settings, now):
        hazards = tuple(HAZARDS[each].label for each in stale)
        text = Phrase("Some places have no fresh forecast of {hazards}.", hazards=hazards)
        remedy = Phrase("Have the service running, and a source that works.")
        yield Finding("forecasts", "warn", text, remedy)
    else:
        yield Finding("forecasts", "ok", Phrase("All are fresh."))


def check_climates(
    connection: Connection, settings: Settings, communities: Sequence[Community]
) -> Iterator[Finding]:
    if names := uncalibrated(connection, settings, communities):
        text = Phrase(
            "No day can be rare or exceptional in {places}: the climate is not known yet.",
            places=some(names),
        )
        remedy = Phrase(
            "Run `heatpatrol calibrate`, with a file if Open-Meteo's archive is out of reach."
        )
        yield Finding("climate", "warn", text, remedy)
    alone = [each.name for each in communities if each.heat_rules == (INDEX,)]
    if alone and "heat" in settings.hazards and not settings.heat_rules:
        text = Phrase(
            "Your own heat thresholds decide alone in {places}, with no other rule.",
            places=some(alone),
        )
        remedy = Phrase("Set `heat_rules` to the rules that you want.")
        yield Finding("heat rules", "warn", text, remedy)


def check_quota(settings: Settings, cells: int) -> Iterator[Finding]:
    text = describe_pace(settings, cells)
    gaps = {hazard: fetch_gap(settings, hazard, cells) for hazard in settings.hazards}
    if any(gap > SLOW_PACE[hazard] for hazard, gap in gaps.items()):
        remedy = Phrase("Host Open-Meteo yourself, or buy more calls and set `daily_calls`.")
        yield Finding("quota", "fail" if max(gaps.values()) >= REACHES else "warn", text, remedy)
    else:
        yield Finding("quota", "ok", text)


def check_channels(
    connection: Connection, settings: Settings, now: datetime, probe: bool = True
) -> Iterator[Finding]:
    if not settings.real_channels:
        remedy = Phrase("Add SMS, a group robot or a webhook under [channels].")
        text = Phrase("Messages go only to the console.")
        yield Finding("channels", "fail", text, remedy)
        return
    if standing_since(connection, UNTOLD):
        text = Phrase("Some problems could be told to nobody today.")
        yield Finding("channels", "fail", text, Phrase("Phone their leads, and add a group robot."))
    if any_unheard(connection, settings):
        text = Phrase("An emergency has reached nobody, and nobody has taken it on.")
        yield Finding(
            "channels", "fail", text, Phrase("Open the progress page, and phone its lead.")
        )
    troubled = troubled_channels(connection, settings, now)
    lacking, late = (
        template_faults(connection, settings),
        unreached.overdue(connection, settings, now),
    )
    for name, channel in settings.channels.items():
        problems = []
        if probe and (error := _unreachable(channel)):
            text = Phrase("{name} cannot be reached ({why}).", name=name, why=error)
            remedy = Phrase("Check the network and the `url` of [channels.{name}].", name=name)
            problems.append((text, remedy))
        elif probe and (refusal := check_keys(channel).reason):
            text = Phrase("{name} refuses the keys ({why}).", name=name, why=refusal)
            problems.append((text, Phrase("Check [channels.{name}].", name=name)))
        if name in troubled:
            why = ChannelState.load(connection, name).reason or Phrase("they wait too long")
            text = Phrase("{name} is not taking messages ({why}).", name=name, why=why)
            remedy = Phrase("Check its balance and keys, then run a drill on it.")
            problems.append((text, remedy))
        if fault := lacking.get(name):
            text = Phrase(
                "{name} lacks the templates {keys}.", name=name, keys=some(fault.values["keys"])
            )
            problems.append((text, fault))
        if owed := late.get(name):
            text = Phrase("{name} has not reached its people.", name=name)
            problems.append((text, unreached.describe(name, owed)))
        for text, remedy in problems:
            yield Finding("channels", "fail", text, remedy)
        if not problems:
            text = Phrase("{name} shows no fault; a drill proves it.", name=name)
            yield Finding("channels", "ok", text)
        yield from _check_sms(name, channel, lacks_templates=name in lacking)


def _check_sms(name: str, channel: Channel, lacks_templates: bool) -> Iterator[Finding]:
    if (limit := channel.limit_a_day) and limit < MOST_A_DAY:
        text = Phrase(
            "{name} may send only {limit} SMS a day to one number, so some will be held.",
            name=name,
            limit=limit,
        )
        remedy = Phrase(
            "Raise that in the provider's console ({setting}), and set `daily_limit`.",
            setting=channel.limit_setting,
        )
        yield Finding("channels", "warn", text, remedy)
    if channel.retired_templates and not lacks_templates:
        text = Phrase(
            "{name} has ids of an earlier release, which are not used: {keys}.",
            name=name,
            keys=some(channel.retired_templates),
        )
        remedy = Phrase("Remove them from [channels.{name}.templates].", name=name)
        yield Finding("channels", "warn", text, remedy)


def _unreachable(channel: Channel) -> str | None:
    """It only opens a connection: any request might reach people. A proxy would hide the truth."""
    if channel.endpoint is None:
        return None
    url = httpx.URL(channel.endpoint)
    if {url.scheme, "all"} & getproxies().keys() and not proxy_bypass(url.host):
        return None
    try:
        port = url.port or (443 if url.scheme == "https" else 80)
        socket.create_connection((url.host, port), TIMEOUT_SECONDS).close()
    except OSError as error:
        return cause(error)
    return None
