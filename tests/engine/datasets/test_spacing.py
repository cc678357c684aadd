"""CSV that was spaced out by hand."""

from sendoff.engine.datasets import open_dataset


async def test_spaces_around_cells_are_layout_but_those_inside_quotes_are_kept(project):
    project.write({"rows.csv": 'a,b, c ,d\n1 , "x, y" ," z ", say "hi" now\n'})

    rows = open_dataset(project.dispatcher.session, "rows.csv")

    assert list(rows) == [{"a": "1", "b": "x, y", "c": " z ", "d": 'say "hi" now'}]
