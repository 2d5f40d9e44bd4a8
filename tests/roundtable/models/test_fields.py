import pytest
from pydantic import ValidationError

from roundtable.models.fields import ModelFields


@pytest.mark.parametrize(
    "pasted",
    [
        "Bearer sk-a1=",
        " bearer  sk-a1=\n",
        "Authorization: Bearer sk-a1=",
        '"sk-a1="',
        "export DEEPSEEK_API_KEY='sk-a1='",
        "x-api-key: sk-a1=",
        "\u200bsk-a1=\u3000",
    ],
)
def test_a_key_is_taken_from_what_was_pasted_with_it(pasted):
    assert ModelFields(api_key=pasted).api_key == "sk-a1="


@pytest.mark.parametrize(
    ("typed", "taken"),
    [
        ("api.example.com/v1", "https://api.example.com/v1"),
        ("localhost:11434", "http://localhost:11434"),
        ("192.168.1.5:8000/v1", "http://192.168.1.5:8000/v1"),
        ("[::1]:8000/v1", "http://[::1]:8000/v1"),
        ("gpu-box:443", "https://gpu-box:443"),
        ("HTTPS：//api.example.com/v1/chat/completions", "https://api.example.com/v1"),
        ("http://me:pw@example.com/v1?x=1", "http://me:pw@example.com/v1?x=1"),
    ],
)
def test_an_address_is_completed(typed, taken):
    assert ModelFields(api_base=typed).api_base == taken


@pytest.mark.parametrize(
    ("field", "typed", "advice"),
    [
        ("api_key", "Bearer ", "the key alone"),
        ("api_key", "my key is sk-1", "the key alone"),
        ("api_key", "Bearer $HOME", "cannot begin with"),
        ("api_base", "deepseek", "a web address"),
        ("api_base", "ftp://example.com", "a web address"),
        ("api_base", "https://", "a web address"),
        ("api_base", "example.com:port", "a web address"),
        ("model", "deepseek/DeepSeek (work)", "own name for the model"),
    ],
)
def test_what_is_not_clear_is_explained(field, typed, advice):
    with pytest.raises(ValidationError) as raised:
        ModelFields(**{field: typed})
    assert advice in raised.value.errors()[0]["msg"]
