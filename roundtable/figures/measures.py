"""Whether two figures may be of the same thing, by the units and words that they come with."""

from functools import lru_cache

_CURRENCIES = {
    "US dollar": "$ dollar usd us$ 美元",
    "Hong Kong dollar": "$ dollar hkd hk$ 港元 港币",
    "Australian dollar": "$ dollar aud a$",
    "Canadian dollar": "$ dollar cad c$",
    "Singapore dollar": "$ dollar sgd s$",
    "pound": "£ pound gbp 英镑",
    "euro": "€ euro eur 欧元",
    "yuan": "¥ yuan rmb cny 元 块 人民币",
    "yen": "¥ yen jpy 日元",
}
# A thing has many names, so only its kind is compared: 30 practices vouch for 30 clinics, and 30 nurses do not.
_COUNTS = {
    "people": "people person staff employee worker nurse doctor engineer hire visitor guest patient student "
    "人 名 位 个 customer client user member subscriber",
    "places": "clinic practice shop store site branch branche office outlet location factory factorie hospital school "
    "restaurant warehouse company companie firm supplier customer client user member subscriber 家 个",
    "things": "unit item piece order machine device vehicle truck van cup ticket product 台 件 单 份 条 次 个",
}
_MEASURES = {
    "minute": "minute min 分钟",
    "hour": "hour hr 小时 个小时",
    "day": "day 天 工作日 个工作日",
    "week": "week 周 个星期",
    "month": "month mo 月 个月",
    "year": "year yr annual 年",
    "square metre": "sqm sq square 平方米",
    "square foot": "sqft sq square",
    "tonne": "ton tonne 吨",
    "kilogram": "kg kilo kilogram",
    "kilometre": "km kilometre kilometer",
    "mile": "mile",
    **_CURRENCIES,
    **_COUNTS,
}


def may_agree(one: str, other: str) -> bool:
    """30 days are not 30 clinics or 30 weeks, nor is $30 £30. A number with no unit may be any of them."""
    return not (one and other) or bool(_measures(one) & _measures(other))


def is_money(unit: str) -> bool:
    return _measures(unit) <= _CURRENCIES.keys()


def is_measure(unit: str) -> bool:
    """Of money, time or size, whose names are all known, unlike those of what is counted."""
    return not _measures(unit) & _COUNTS.keys()


@lru_cache(maxsize=4096)
def _measures(unit: str) -> frozenset[str]:
    known = frozenset(measure for measure, units in _MEASURES.items() if unit in units.split())
    # Any English word may follow a sum of money, as in "340,000 annually".
    return known or frozenset((*_COUNTS, *_CURRENCIES) if unit.isascii() else _COUNTS)
