"""Prices and specifications as shops and news sites mark them up."""

import pytest

from audited import own

BUY = "<button>Add to cart</button>"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<div><div>$</div><div>159</div><div>.99</div></div>", "1 price: $159.99"),
        ("<div><div>$15</div><div>20</div></div>", "1 price: $15"),
        (f'<aside class="product-sidebar"><div>$219.00</div>{BUY}</aside>', "1 price: $219.00"),
        (f'<aside class="sidebar"><div>Filter $9</div>{BUY}<div>Lid $4</div>{BUY}</aside>', "No price"),
        (f'<aside class="sidebar"><a href="/mug">The Heron travel mug</a> $9 {BUY}</aside>', "No price"),
        ("It is $299, or 4 interest-free payments of $74.75.", "1 price: $299"),
        ("The firm, whose shares fell 3% to $41.20 on Monday, paid $0.50 a share.", "No price"),
        ("Order now for $259.", "1 price: $259"),
        ("Free returns on orders of $35.", "No price"),
        ('<ul><li><a href="/a">$29 at Bolt</a></li><li><a href="/b">$31 at Nook</a></li></ul>', "2 prices: $29, $31"),
        ('<ul><li><a href="/a">Mug $29</a></li><li><a href="/b">Lid $31</a></li></ul>', "No price"),
        ("<section><div><h2>You may also like</h2></div><div>Mop $39.00</div></section>", "No price"),
        ("<section><div><h2>Reviews (212)</h2></div><p>My old one cost $80.</p></section>", "No price"),
        ("It is in stock at $41.20.", "1 price: $41.20"),
    ],
)
def test_prices(markup, expected):
    assert own("price", markup).text == expected


def test_a_price_written_again_for_screen_readers_is_quoted_once():
    markup = "<div><span>$129.99</span><span><span>$</span><span>129.</span><span>99</span></span></div>"
    assert [each.text for each in own("price", markup).passages] == ["$129.99"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<table><tr><th>Battery (mAh)</th><td>2500</td></tr></table>", "1 figure with a unit: 2500 mAh"),
        ("<ul><li>Weight (kg): 2.4</li></ul>", "1 figure with a unit: 2.4 kg"),
        ("Size: 10 x 8 x 44 in", "1 figure with a unit: 10 x 8 x 44 in"),
        ("We drove a 4x4 in the snow.", "No figure with a unit"),
        ("Order within 2 hours. Ships in 24 hours.", "No figure with a unit"),
    ],
)
def test_specifications(markup, expected):
    assert own("specifications", markup).text == expected
