import pytest

from annotator.guidelines.rendering import as_html

APART = 'target="_blank" rel="noreferrer"'


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("Mark <b>every</b> rash", "Mark &lt;b&gt;every&lt;/b&gt; rash"),
        ("one\n**two**", "one<br>\n<strong>two</strong>"),
        ("[x](javascript:void(0))", "[x](javascript:void(0))"),
        ("![A](https://a.invalid/a.png)", f'<a href="https://a.invalid/a.png" {APART}>A</a>'),
        ("![A](data:image/png;base64,AA)", '<img src="data:image/png;base64,AA" alt="A">'),
    ],
)
def test_nothing_is_run_or_fetched(markdown, html):
    assert as_html(markdown) == f"<p>{html}</p>\n"


def test_headings_follow_those_of_the_page():
    assert as_html("## A\n#### B") == "<h3>A</h3>\n<h4>B</h4>\n"


def test_a_table_has_no_inline_style():
    assert '<th class="align-right">Dose</th>' in as_html("| Dose |\n|--:|\n| 5 |")
