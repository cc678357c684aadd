"""Whose rights a monitor runs with. Its file can take rights away, and only user state gives any."""

from dataclasses import replace
from typing import NamedTuple

from sendoff.engine.session import Session
from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.monitors import AgentMark, Monitor, MonitorLeave
from sendoff.safety.grants import FIRST_START
from sendoff.workspace.named_files import MonitorFile


class Authority(NamedTuple):
    caller: Caller
    allow_production: bool


def mark_of(caller: Caller) -> AgentMark | None:
    if not caller.is_agent:
        return None
    network = caller.network
    return AgentMark(
        name=caller.name, block_private_networks=network.block_private, allowed_hosts=network.allowed_hosts
    )


def give_leave(session: Session, location: str, leave: MonitorLeave | None) -> None:
    """The app runs only the monitors that have one, so that opening a cloned workspace sends nothing."""

    def others(known: dict[str, MonitorLeave]) -> dict[str, MonitorLeave]:
        return {path: given for path, given in known.items() if path != location}

    added = {location: leave} if leave else {}
    session.grants.edit(lambda granted: granted.replace(monitors=others(granted.monitors) | added))


def leave_of(session: Session, file: MonitorFile) -> MonitorLeave:
    """What was allowed for one environment is not allowed for another."""
    leave = session.grants.read().monitors.get(file.location)
    return leave if leave and leave.environment == file.document.environment else MonitorLeave()


def authority_for(
    session: Session, file: MonitorFile, starter: Caller, *, allow_production: bool
) -> Authority:
    """It has no more rights than whoever starts it or its schedule, nor than an agent who saved it."""
    monitor, leave = file.document, leave_of(session, file)
    caller = Caller(
        "agent" if monitor.saved_by or starter.is_agent else "person",
        _name_of(starter, monitor),
        review=starter.review,
        production_unlocked=_is_unlocked(starter, monitor, leave),
        network=_strictest(starter.network, monitor.saved_by),
        is_unattended=True,
    )
    if starter.is_agent:  # what a person let the schedule do, they did not let an agent do at will
        return Authority(caller, allow_production)
    return Authority(caller, leave.allow_production or (allow_production and not monitor.saved_by))


def bind_secrets_for(session: Session, caller: Caller) -> None:
    """As a server does when it starts, wherever an agent may have had a hand in the files."""
    has_met_agents = caller.is_agent or session.grants.read().origins_of(FIRST_START) is not None
    if has_met_agents and session.has_unbound_secrets():
        from sendoff.engine.binding import bind_supplied_secrets

        bind_supplied_secrets(session)


def _name_of(starter: Caller, monitor: Monitor) -> str:
    """History knows an agent's sends by that word at the start."""
    if starter.is_agent:
        return f"{starter.name}, monitor"
    return "agent's monitor" if monitor.saved_by else "monitor"


def _is_unlocked(starter: Caller, monitor: Monitor, leave: MonitorLeave) -> bool:
    by_starter = starter.production_unlocked or not starter.is_agent
    return by_starter and (leave.production_unlocked or not monitor.saved_by)


def _strictest(policy: NetworkPolicy, mark: AgentMark | None) -> NetworkPolicy:
    if not (mark and mark.block_private_networks):
        return policy
    allowed = (
        host for host in mark.allowed_hosts if not policy.block_private or host in policy.allowed_hosts
    )
    return replace(policy, block_private=True, allowed_hosts=tuple(allowed))
