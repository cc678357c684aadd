import pytest

NAMES, ROWS = "item,weight\n", "Tea,2\nRice,3.5\n"
WITH_TOTAL = f"{NAMES}{ROWS}Total,5.5\n"


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (f"{NAMES}{ROWS}Grand total:,$5.50\n", "Row 3 of a.csv looks like a total"),
        (f"{NAMES},kg\n{ROWS}", "Row 1 of a.csv looks like units or more column names"),
        (f"Details,Values\n{NAMES}{ROWS}", "Row 1 of a.csv looks like units or more column names"),
        (f"{NAMES}{NAMES}{ROWS}", "Row 1 of a.csv repeats the column names"),
        (f"{NAMES}{ROWS}{NAMES}", "Row 3 of a.csv repeats the column names"),
    ],
)
async def test_a_row_that_may_not_be_data_is_named_and_kept(project, content, told):
    project.write({"datasets/a.csv": content})

    page = await project.call("read_dataset", path="datasets/a.csv")

    assert (page["total"], [warning[: len(told)] for warning in page["warnings"]]) == (3, [told])


@pytest.mark.parametrize(
    "rows", [ROWS, f"Air,\n{ROWS}", f"{ROWS}Bad,heavy\n", f"Total,1\n{ROWS}", "Total,1\n"]
)
async def test_odd_cases_among_the_rows_get_no_warning(project, rows):
    project.write({"datasets/a.csv": NAMES + rows})

    assert "warnings" not in await project.call("read_dataset", path="datasets/a.csv")


async def test_every_kind_of_run_gives_the_warning(project, api):
    step = {"name": "Get", "url": api.url, "assertions": [{"type": "status", "expected": 200}]}
    project.write(
        {
            "datasets/a.csv": WITH_TOTAL,
            "collections/shop/get.yaml": step,
            "tests/plain.yaml": {"tests": [step]},
            "tests/each.yaml": {"tests": [step | {"forEach": {"dataset": "a.csv"}}]},
        }
    )

    runs = [
        await project.call("run_collection", collection="shop", data="datasets/a.csv"),
        await project.call("run_tests", paths=["tests/plain.yaml"], data="datasets/a.csv"),
        await project.call("run_tests", paths=["tests/each.yaml"]),
    ]

    for run in runs:
        assert run["totals"]["requests"] == 3
        assert [warning.split(".csv")[0] for warning in run["warnings"]] == ["Row 3 of a"]
