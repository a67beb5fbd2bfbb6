import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import citelens

ANSWERS = {
    "chatgpt.com/share/6a1b": "ChatGPT",
    "chatgpt.com/g/g-1-tea/c/6a1b": "ChatGPT",
    "chat.openai.com/share/6a1b": "ChatGPT",
    "claude.ai/share/6a1b": "Claude",
    "www.perplexity.ai/search/tea-Ab.c#1": "Perplexity",
    "g.co/gemini/share/6a1b": "Gemini",
    "gemini.google.com/share/6a1b": "Gemini",
    "share.google/Ab1": "shared from Google",
    "share.google/aimode/Ab1": "Google search",
    "www.google.co.uk/search?q=tea+(green)&udm=50": "Google search",
    "copilot.microsoft.com/shares/Ab1": "Copilot",
    "www.bing.com/search?q=tea": "Bing",
    "grok.com/share/Ab_1": "Grok",
    "x.com/i/grok/share/Ab1": "Grok",
    "chat.deepseek.com/share/ab1": "DeepSeek",
}
WRAPPED = ["{}", " <{}>\r\n", '"{}"', "Green tea\n{}", "Look at this: {}.", "[Tea]({})", "[InternetShortcut]\nURL={}"]


@pytest.mark.parametrize(("address", "name"), ANSWERS.items())
def test_an_answers_address_gets_advice(address, name):
    for text in (address, *(form.format(f"https://{address}") for form in WRAPPED)):
        with pytest.raises(citelens.InputError, match=f"address of a.* {name}.*press the Citelens button there"):
            citelens.read(text)


@settings(derandomize=True, max_examples=50)
@given(st.text("ab/?=&%#()_", max_size=12), st.sampled_from(WRAPPED[:3]))
def test_any_lone_address_is_no_answer(path, form):
    with pytest.raises(citelens.InputError, match=r"only an address at leaf\.example\."):
        citelens.read(form.format(f"https://leaf.example/{path}").encode())


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("These two sell it:\nhttps://a.example/\nhttps://b.example/", 2),
        ("- Try this one. https://a.example/\n- Bud: https://chatgpt.com/share/6a1b", 2),
        ("Tea is a leaf: https://leaf.example/", 1),
        ("[Tea](https://leaf.example/)", 1),
        ("It costs $20: https://claude.ai/pricing", 1),
        ("It was shared [1].\n[1] https://claude.ai/share/6a1b", 1),
        ("It is archived at https://archive.example/chatgpt.com/share/6a1b", 1),
        ("Tea is a leaf. " * 20 + "https://claude.ai/share/6a1b", 1),
    ],
)
def test_short_answers_are_still_read(text, count):
    assert len(citelens.read(text).answers[0].citations) == count
