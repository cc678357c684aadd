"""Test one tool: send its cases, judge the answers, and shrink what fails."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from sendoff.mcp_testing.auto.answers import Answer, Fault, denies_the_schema, fault_in
from sendoff.mcp_testing.auto.cases import Case, random_cases, valid_cases, varied_cases
from sendoff.mcp_testing.auto.findings import CallMade, Finding, Note, ToolTested, finding_id
from sendoff.mcp_testing.auto.shrinking import shrunk
from sendoff.mcp_testing.tools import ListedTool
from sendoff.mcp_testing.values import Arguments, Values
from sendoff.model import exact_json
from sendoff.model.results import Outcome
from sendoff.model.wording import counted, shortened

Send = Callable[[ListedTool, Arguments], Awaitable[Answer]]
Mask = Callable[[str], str]

_REFUSED = Fault("valid_refused", "the call was refused")
_LONGEST_ANSWER, _LONGEST_QUOTE, _MOST_LISTED = 1000, 120, 3
_SHRINKING_CALLS = {"hang": 2, "crash": 10, "valid_refused": 0}
_USUAL_SHRINKING_CALLS = 30
_MOST_SILENCES = {"timeout": 3, "lost": 8}
"""Each costs a wait or a restart."""


@dataclass(frozen=True)
class Depth:
    is_resilient: bool
    is_strict: bool
    random_calls: int
    most_calls: int


@dataclass
class Found:
    finding: Finding
    fault: Fault
    case: Case
    arguments: Arguments
    exception: str


class Probe:
    def __init__(self, tool: ListedTool, values: Values, depth: Depth, send: Send, mask: Mask) -> None:
        self.tool = tool
        self.calls: list[CallMade] = []
        self.found: list[Found] = []
        self.doubt: str | None = None
        """Why it was not tested to the end."""

        self._values, self._depth, self._send, self._mask = values, depth, send, mask
        self._sent: dict[str, tuple[int, Answer | None]] = {}
        """Each call's position in `calls`, and the answer if that was a refusal."""

        self._endings = Counter[str]()
        self._accepted: list[Arguments] = []
        self._refusal = ""
        self._leniencies: list[str] = []
        self._remarks: list[str] = []

    async def run(self) -> None:
        first = list(valid_cases(self._values))
        if not first:
            self.doubt = "No arguments were found that fit its inputSchema. Give some in the dictionary."
            return
        await self._try_each(first)
        await self._try_each(random_cases(self._values, 0 if self._accepted else self._depth.random_calls))
        if self._depth.is_resilient:
            await self._vary(min(self._accepted or [it.arguments for it in first], key=len))
        await self._try_each(random_cases(self._values, self._depth.random_calls))

    def summary(self) -> ToolTested:
        counts = Counter((it.group == "invalid", it.answer) for it in self.calls)
        invalid = sum(it.group == "invalid" for it in self.calls)
        doubt = self.doubt
        if not (doubt or self._accepted or self.found):
            doubt = f"It refused every valid call ({self._refusal}). Give it real values in the dictionary."
        return ToolTested(
            tool=self.tool.name,
            outcome=Outcome.FAILED if self.found else Outcome.UNVERIFIED if doubt else Outcome.PASSED,
            reason=doubt,
            calls=len(self.calls),
            valid_calls=len(self.calls) - invalid,
            valid_accepted=counts[False, "accepted"],
            invalid_calls=invalid,
            invalid_refused=counts[True, "refused"],
            findings=len(self.found),
        )

    def notes(self) -> list[Note]:
        notes = [Note(tool=self.tool.name, kind="advice", message=it) for it in dict.fromkeys(self._remarks)]
        if lenient := self._leniencies:
            examples = "; ".join(lenient[:_MOST_LISTED])
            message = f"It let {counted(len(lenient), 'loose value')} pass, as many servers do: {examples}."
            notes.append(Note(tool=self.tool.name, kind="leniency", message=message))
        return notes

    async def _vary(self, base: Arguments) -> None:
        varied = varied_cases(self.tool.input, self._values, base)
        cases = list(islice(varied, self._depth.most_calls))
        if next(varied, None):
            self._remarks.append(f"Only {len(cases)} of its cases were sent: see the limit mcpToolCalls.")
        await self._try_each(cases)

        for case in cases:
            position, refusal = self._sent.get(_spelt(case), (0, None))
            is_open = refusal and not (self.doubt or self.calls[position].finding)
            if refusal and is_open and await self._is_wrongly_refused(case, refusal):
                await self._note(_REFUSED, case, refusal)

    async def _try_each(self, cases: Iterable[Case]) -> None:
        """No case is sent twice: the second could be refused for what the first has done."""
        for case in cases:
            if self.doubt:
                return
            if _spelt(case) not in self._sent:
                await self._try(case)

    async def _try(self, case: Case) -> None:
        answer = await self._send(self.tool, case.arguments)
        if case.family != "invalid" and answer.ending == "accepted":
            self._accepted.append(case.arguments)
        elif case.family != "invalid" and answer.ending == "refused":
            self._refusal = self._refusal or self._quoted(answer, _LONGEST_QUOTE)

        self._sent[_spelt(case)] = len(self.calls), answer if answer.ending == "refused" else None
        self.calls.append(
            CallMade(
                tool=self.tool.name,
                group=case.family,
                description=case.description,
                arguments=exact_json.dumps(case.arguments),
                answer=answer.ending,
            )
        )
        if fault := self._fault_of(case, answer):
            await self._note(fault, case, answer)

        self._endings[answer.ending] += 1
        if self._endings[answer.ending] == _MOST_SILENCES.get(answer.ending):
            self.doubt = "The rest of its calls were not sent, since it kept crashing or hanging."

    def _fault_of(self, case: Case, answer: Answer) -> Fault | None:
        is_valid = case.family != "invalid"
        fault = fault_in(answer, self.tool, is_valid=is_valid)
        if fault and fault.kind == "hang" and case.rule == "large":
            self._remarks.append(f"It did not answer in time where {case.description}. Give that a maximum.")
            return None
        if fault and fault.kind == "invalid_accepted":
            if case.rule in ("coercion", "format") and not self._depth.is_strict:
                self._leniencies.append(case.description)
                return None
            return fault._replace(signature=case.rule or "")
        must_pass = is_valid and (case.is_vouched_for or self._depth.is_strict)
        return fault or (_REFUSED if must_pass and answer.ending == "refused" else None)

    async def _is_wrongly_refused(self, case: Case, answer: Answer) -> bool:
        """A call that differs in only that place has to pass now, and not just have passed before."""
        if not denies_the_schema(answer, case, self.tool):
            return False
        twin = next((it for it in self._accepted if case.differs_only_in_its_place_from(it)), None)
        return twin is not None and (await self._send(self.tool, twin)).ending == "accepted"

    async def _note(self, fault: Fault, case: Case, answer: Answer) -> None:
        known = self._known(fault, case)
        found = known or self._add(fault, case, answer)
        found.finding = found.finding.replace(calls=found.finding.calls + 1)
        position, _ = self._sent[_spelt(case)]
        self.calls[position] = self.calls[position].replace(finding=found.finding.id)
        if not known:
            await self._shrink(found)

    def _known(self, fault: Fault, case: Case) -> Found | None:
        """Alike failures at two arguments are two faults, unless a call with no such place failed too."""
        for found in self.found:
            places = {found.case.location[:1], case.location[:1]}
            if fault.kind == "invalid_accepted":
                is_same_place = found.case.location == case.location
            else:
                is_same_place = len(places) == 1 or () in places or fault.kind == "output_departs"
            if is_same_place and (found.fault.kind, found.fault.signature) == (fault.kind, fault.signature):
                return found
        return None

    def _add(self, fault: Fault, case: Case, answer: Answer) -> Found:
        finding = Finding(
            id=finding_id(self.tool.name, fault.kind, (fault.signature, case.location)),
            tool=self.tool.name,
            kind=fault.kind,
            message=f"{'Where' if case.rule else 'Given'} {case.description}, {fault.message}.",
            arguments=exact_json.dumps(case.arguments),
            answer=self._quoted(answer, _LONGEST_ANSWER),
        )
        self.found.append(Found(finding, fault, case, case.arguments, answer.exception))
        return self.found[-1]

    async def _shrink(self, found: Found) -> None:
        async def still_fails(arguments: Arguments) -> bool:
            answer = await self._send(self.tool, arguments)
            fault = fault_in(answer, self.tool, is_valid=found.case.family != "invalid")
            if fault is None or fault.kind != found.fault.kind:
                return False
            if fault.kind != "invalid_accepted" and fault.signature != found.fault.signature:
                return False
            found.arguments = arguments
            smaller = {
                "arguments": exact_json.dumps(arguments),
                "answer": self._quoted(answer, _LONGEST_ANSWER),
            }
            found.finding = found.finding.replace(**smaller)
            return True

        plain = found.arguments if found.case.family == "invalid" else self._values.fullest() or {}
        most = _SHRINKING_CALLS.get(found.fault.kind, _USUAL_SHRINKING_CALLS)
        await shrunk(found.arguments, self.tool.input, plain, still_fails, most)

    def _quoted(self, answer: Answer, longest: int) -> str:
        """Masked first, so that no secret is cut in two."""
        return shortened(" ".join(self._mask(answer.said).split()), longest)


def _spelt(case: Case) -> str:
    return exact_json.dumps(dict(sorted(case.arguments.items())))
