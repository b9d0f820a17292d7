import pytest

from tests.benchmarks.__main__ import OURS, PEERS
from tests.benchmarks.harness import page
from tests.benchmarks.harness.figures import Figure, Growth, table


def test_the_table_says_on_which_engine_a_target_was_missed():
    def figures(claim, share):
        return [
            Figure("Claim", claim, "s", at_most=0.02),
            Figure("Share", share, "%", at_least=85),
            Figure("Rate", 1234.5, "/s"),
            Growth("Draw", 0.5, 6.5, limit=1),
        ]

    assert table({"A": figures(0.0031, 90), "B": figures(0.021, 85)}).splitlines()[2:] == [
        "| Claim | 3.1 ms | 21 ms | ≤ 20 ms | **not on B** |",
        "| Share | 90% | 85% | ≥ 85% | yes |",
        "| Rate | 1,234/s | 1,234/s |  |  |",
        "| Draw | 500 ms → 6.5 s (13×) | 500 ms → 6.5 s (13×) | ≤ 1 s, ≤ 12× | **no** |",
    ]


@pytest.mark.parametrize("name", OURS + PEERS)
def test_writing_one_benchmark_changes_only_its_own_table(name):
    before = page.PAGE.read_text("utf-8")
    opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
    after = page.with_table(page.with_table(before, name, "old"), name, "new")
    assert after.split(opening)[0] == before.split(opening)[0]
    assert after.split(closing)[1] == before.split(closing)[1]
    assert f"{opening}\n\nnew\n\n{closing}" in after
