"""In Markdown and HTML, only prose is read and changed."""

import pytest

import harness
from harness.text.paragraphs import blocks_of
from tests.harness.products.given import ANN, resolver_file
from tests.support import run

# {} marks a pronoun that is prose. Every other *she* must stay.
MARKDOWN = [
    "*{}* ran, **{}** sang, ___{}___ left and ~~{}~~ fell.",
    "Then `she` and ``a ` she`` ran, but {} sat.",
    '[{}](http://x.org/she "she") ran, and [{}][she] sat.\n\n[she]: http://x.org/ "she ran"',
    "![she ran](she.png) <http://x.org/?a=b&she> http://x.org/she/ she@x.org so {} sat.",
    "```she\nshe ran\n```\n\n    she ran\n\nso {} sat.",
    "> so {}\r\n> ran and\r\n> {} sat\r\n\r\n1. so {} ran\r\n\t- so {} sat",
    "| so {} | `she` |\n|---|---|\n| a \\| {} | {} |",
    'so <b title="she ran">{}</b> ran <code>she</code> <!-- she ran --> and {} sat.',
    '<div title="she ran">\nso {} ran\n<pre>she ran</pre>\n</div>',
    "## so {} ran ##\n\nso s/he, (s)he, she/her, she / her and snake_she_case stay.",
]
HTML = [
    '<p title="she ran">so <em>{}</em> ran <a href="/she">and {}</a>&nbsp;sat &amp; {} left</p>',
    "<script>she = '<p> she ran'</script><style>she { }</style><!-- she --><p>so {} ran",
    "<pre>she <b>she</b> she</pre>so <code>she <i>she</i></code> and\r\n{}<br>ran",
    "<ul><li>{}<li>{}</ul><textarea>she ran</textarea><img alt='she ran'/>",
    "<p>so <b>s</b>he and <i>she</i>/<i>her</i> stay, AT&T & {} &#8212; go",
]


@pytest.fixture(scope="module")
def model():
    return harness.load(ANN)


@pytest.mark.parametrize(
    ("markup", "template"), [*(("markdown", t) for t in MARKDOWN), *(("html", t) for t in HTML)]
)
def test_only_prose_changes(model, markup, template):
    text = ("Ann Berg came.\n\n" if markup == "markdown" else "<h1>Ann Berg</h1>") + template
    result = model(text.replace("{}", "she"), markup=markup)
    assert result.rewritten() == text.replace("{}", "Ann Berg")


@pytest.mark.parametrize(
    ("markup", "name"),
    [("markdown", "**Ann** [Berg](x.md)"), ("html", "<b>Ann</b>\n<a href='x y'>Berg</a>")],
)
def test_a_name_is_repeated_without_its_markup(model, markup, name):
    result = model(f"{name} came. She sat.", markup=markup)
    assert result.rewritten() == f"{name} came. Ann Berg sat."
    assert result.entities[0].name == "Ann Berg"


def test_the_parser_sees_blocks_of_prose():
    text = "\ufeff---\ntitle: x\n---\n# A *b*\n\n- Run `ls`, 2 * 3 &amp; \\#4\n- [c](d)\n"
    blocks = [block.plain for block in blocks_of(text, "markdown")]
    assert blocks == ["A b", "Run something, 2 * 3 & #4", "c"]


def test_the_extension_or_an_option_names_the_markup(write, tmp_path):
    text, options = "<p>Ann Berg came, <i title='so she ran'>so she sat</i>.", ("--format", "text")
    options += "--resolver", resolver_file(write)
    expected = text.replace("she sat", "Ann Berg sat")
    assert run("resolve", "-", *options, "--markup", "html", input=text).stdout == expected
    run("resolve", write("site/a.html", text).parent, *options, "-o", f"{tmp_path}/out/")
    assert (tmp_path / "out" / "a.html").read_text("utf-8") == expected
