"""How much two texts have in common, by their words. It knows nothing of meaning."""

import re
from collections import Counter

from sendoff.model.folding import fold

_IDEOGRAPH = r"\u3040-\u30ff\u3400-\u9fff"  # these scripts put no spaces between words
_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[{_IDEOGRAPH}]|[^\W\d_{_IDEOGRAPH}]+")
_END_OF_SENTENCE = re.compile(r"(?<=[.!?])\s+|[\n\u3002]+")
_LIST_MARK = re.compile(r"^\s*\d+[.)]\s+", re.MULTILINE)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_DOUBLED = re.compile(r"(?<=([a-z]))\1$")  # so that "shipped" and "ship" meet
_FILLER = re.compile(
    "a|an|the|and|or|but|if|so|of|to|in|on|at|by|for|with|from|as|about|is|are|was|were|be|been|am|do|does|"
    "did|has|have|had|can|could|will|would|should|may|i|me|my|we|our|you|your|he|she|it|its|they|their|this|"
    "that|these|those|there|what|which|who|when|where|why|how|please|yes|s"
)
_SHARE_THAT_SUPPORTS = 0.7


def likeness(text: str, reference: str) -> float:
    """The F1 of their words: 1 for the same words, in whatever order and case."""
    ours, theirs = Counter(_words(text)), Counter(_words(reference))
    if not (ours and theirs):
        return float(text == reference)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def terms_of(text: str) -> set[str]:
    """The words that carry its meaning, without their English endings."""
    return {_DOUBLED.sub("", _ENDING.sub("", word)) for word in _words(text) if not _FILLER.fullmatch(word)}


def coverage(terms: set[str], by: set[str]) -> float:
    return len(terms & by) / len(terms) if terms else 0


def support_for(text: str, source: str) -> tuple[float, list[str]]:
    """The share of its sentences that `source` has the words and all the numbers of, and the others."""
    known, parts = terms_of(source), _END_OF_SENTENCE.split(_LIST_MARK.sub("", text))
    sentences = [(sentence, terms) for sentence in parts if (terms := terms_of(sentence))]
    unsupported = [
        sentence
        for sentence, terms in sentences
        if coverage(terms, known) < _SHARE_THAT_SUPPORTS or any(term[0].isdigit() for term in terms - known)
    ]
    return (1 - len(unsupported) / len(sentences) if sentences else 0), unsupported


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))
