"""Test files, as Quick Open offers them."""

from functools import partial

from sendoff.gui.backend import Backend
from sendoff.gui.shell.offers import Offer
from sendoff.gui.tests_area.organising import walk
from sendoff.gui.tests_area.rows import ICONS
from sendoff.operations.areas.flow_organising import get_test_tree
from sendoff.operations.arguments import Arguments


async def offers_of_tests(backend: Backend) -> list[Offer]:
    twigs = (await backend.run(get_test_tree, Arguments())).twigs
    return [
        Offer(
            twig.name,
            partial(backend.go_to, twig.ref),
            twig.detail,
            icon="warning" if twig.problem else ICONS[twig.kind],
            keywords=" ".join([twig.tool, *(step.name for step in twig.children)]),
        )
        for twig in walk(twigs)
        if twig.kind != "folder"
    ]
