"""What a browser's print does to a page: letters placed one by one, repeated headers, markers cut by a cell."""

import io

from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Link
from pypdf.generic import NameObject, StreamObject

from citelens.readers.reports.document import words_of
from citelens.readers.reports.pdf import pdf_document
from citelens.readers.reports.pdf_text import PageText
from reports import Run, pdf

TEMPLATE = PdfReader(io.BytesIO(pdf([[Run("Tea")]]))).pages[0]


def drawn(*contents, links=()):
    writer = PdfWriter()
    for each in contents:
        (content := StreamObject()).set_data(each.encode())
        writer.add_page(TEMPLATE)[NameObject("/Contents")] = writer._add_object(content)
    for box in links:
        writer.add_annotation(0, Link(rect=box, url="https://example.com/"))
    writer.write(file := io.BytesIO())
    return file.getvalue()


def placed(*words):
    return "\n".join(f"BT /F 10 Tf {x} {y} Td <{text.encode().hex()}> Tj ET" for x, y, text in words)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["5", "5.2", "12", "-30", ".5"]), st.sampled_from("ab 1")), max_size=600))
def test_letters_placed_one_by_one_stand_where_each_operator_puts_them(letters):
    def pieces(space):
        steps = "".join(f"{across} 0{space}Td <{ord(letter):02X}> Tj\n" for across, letter in letters)
        content = f"BT /F 10 Tf 60 400 Td 3 Tr\n{steps}0 Tr\n{steps}<61> Tj 9 -12 Td <62> Tj ET"
        found = PageText(PdfReader(io.BytesIO(drawn(content))).pages[0], {}).pieces
        return [(each.text, [round(left, 6) for left in each.lefts], each.y) for each in found]

    assert pieces(" ") == pieces("  ") != []


def test_the_rest_of_a_row_stays_apart_from_the_repeated_header():
    first = placed(
        (60, 300, "Route"), (200, 300, "Note"), (60, 270, "North"), (200, 270, "It closes in"), (200, 258, "thick")
    )
    second = placed((60, 600, "Route"), (200, 600, "Note"), (200, 588, "fog"), (60, 558, "South"), (200, 558, "Open"))
    rows = [
        [" ".join(words_of(cell).split()) for cell in each.cells] for each in pdf_document(drawn(first, second)).blocks
    ]
    assert rows == [["Route", "Note"], ["North", "It closes in thick fog"], ["South", "Open"]]


def test_the_repeated_header_can_be_that_of_a_second_table():
    above = placed((60, 360, "Port"), (200, 360, "Berths"), (340, 360, "Depth"))
    first = placed((60, 300, "Route"), (200, 300, "Note"), (60, 270, "North"), (200, 270, "It closes in"))
    second = placed((60, 600, "Route"), (200, 600, "Note"), (200, 588, "fog"))
    last = pdf_document(drawn(f"{above}\n{first}", second)).blocks[-1]
    assert [" ".join(words_of(cell).split()) for cell in last.cells] == ["North", "It closes in fog"]


def test_a_marker_that_a_narrow_cell_cuts_is_whole():
    content = placed((60, 400, "It closes in fog"), (140, 400, "[45"), (60, 388, "]"), (65, 388, " at times"))
    (block,) = pdf_document(drawn(content, links=[(140, 399, 155, 410), (60, 387, 65, 398)])).blocks
    assert block.text == "It closes in fog[45] at times"
