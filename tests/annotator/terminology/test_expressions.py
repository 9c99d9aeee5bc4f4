import pytest

from annotator.errors import UserError
from annotator.terminology.expressions import concepts_in, parse


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("=== 222222 |B: {b}| +\n111111|A|", "111111+222222"),
        ("<<< 111111", "<<<111111"),
        (
            "111111:444444=(555555),333333=555555,333333=555555",
            "111111:333333=555555,444444=555555",
        ),
        ("111111:{444444=#+2.50}{333333=TRUE}", "111111:{333333=true},{444444=#2.50}"),
        ('111111:555555="a\\"b" {333333=#-1}', '111111:555555="a\\"b",{333333=#-1}'),
        ("111111:222222=(444444+333333:{555555=#0})", "111111:222222=(333333+444444:{555555=#0})"),
    ],
)
def test_an_expression_has_one_spelling(typed, spelled):
    assert str(parse(typed)) == spelled == str(parse(spelled))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("111111:222222", "= and a value at its end"),
        ("111111:222222=12", "6 to 18 digits at character 15"),
        ("111111 |Pain : 222222=333333", "a term between two"),
        ("111111:{222222=333333},444444=555555", "another group"),
        ("111111:222222=(333333", r"needs \)"),
        ("111111:222222=333333:444444=555555", "to end at character 21"),
        ('111111:222222="a b"', "no blank"),
        ("111111" + ":222222=(333333" * 2000, "nested at most"),
    ],
    ids=lambda x: x[:20],
)
def test_a_fault_is_named_with_its_place(typed, cause):
    with pytest.raises(UserError, match=cause):
        parse(typed)


def test_the_focus_is_the_first_of_its_concepts_and_a_number_is_none():
    assert concepts_in("999999:222222=(333333:222222=#444444)") == ["999999", "222222", "333333"]
    assert concepts_in("HP:0000118") == ["HP:0000118"]
