"""Tells the units of a text apart, so that a change of unit is not taken for a mistake."""

import re

_FAMILIES = {
    "time": (
        "second sec 秒",
        "minute min 分钟",
        "hour hr hourly 小时",
        "day daily night 天 /日 每日",
        "week wk weekly 周 星期",
        "month mo monthly pcm 月",
        "quarter quarterly 季",
        "year yr yearly annual annually annum pa 年",
    ),
    "money": (
        "$ dollar usd 美元",
        "hk$ hkd 港元 港币",
        "£ pound gbp 英镑",
        "€ euro eur 欧元",
        "¥ yuan rmb cny 元 块",
        "yen jpy 日元",
        "₹ rupee inr",
        "cent pence p 美分 角 毛钱 分钱",
    ),
    "size": (
        *("mg", "g gram 克", "kg kilo kilogram 公斤 千克", "斤", "ton tonne 吨", "lb", "oz ounce"),
        *("cm 厘米", "metre meter 米", "km 公里 千米", "mile", "ft foot feet", "inch inches"),
        *("sqm m² ㎡ 平方米 平米", "sqft", "acre", "hectare 公顷", "亩", "ml 毫升", "litre liter 公升", "gallon"),
        *("kb", "mb", "gb", "tb", "w watt 瓦", "kw kwh 千瓦", "mw mwh 兆瓦", "wh"),
    ),
}
_UNITS = {word: (family, words) for family, units in _FAMILIES.items() for words in units for word in words.split()}
_UNIT = re.compile(
    "|".join(
        rf"(?<![a-z]){word}(?=s?(?![a-z]))" if word.isascii() and word.isalpha() else re.escape(word)
        for word in sorted(_UNITS, key=len, reverse=True)
    )
)


def units_in(text: str, family: str | None = None) -> set[str]:
    found = (_UNITS[word] for word in _UNIT.findall(text.lower()))
    return {unit for its_family, unit in found if family in (None, its_family)}
