"""Whether a piece of advice is to go ahead, where its first words make that plain."""

import re

_LEAD_IN = r"\W*(?:(?:we|i) (?:recommend|advise)(?: that you)?|you should|我们)? ?"
_ACTS = r"sign|go ahead|proceed|accept|buy|invest|open|renew|launch|approve|take|lease|build|expand|hire"
_HAN_ACTS = r"签|推进|接受|购买|买|投资|开|续[租约签]|批准|租|自?建(?!议)|扩|做"
_AGAINST = re.compile(
    rf"{_LEAD_IN}(?:(?:do not|don['’]t|not|against) (?:{_ACTS})|no[,.:]|(?:decline|reject|walk away)\b"
    rf"|不建议(?!再?[等拖放拒推]|暂)|不值得|(?:建议)?(?:(?:不要|不应|不宜|暂不|不)(?:{_HAN_ACTS})|放弃|拒绝))",
    re.IGNORECASE,
)
_FOR = re.compile(
    rf"{_LEAD_IN}(?:(?:sign(?:ing)?(?: the| it|[,.])|go(?:ing)? ahead|proceed|yes[,.:])"
    r"|值得|(?:建议|可以|应当?)(?:签|推进|接受))",
    re.IGNORECASE,
)
# "Do not sign unless the rent falls" goes neither way.
_CONDITION = re.compile(
    r"\b(?:unless|until|before|if|once|provided|other|instead)\b|除非|之前|前提|如果|若|另一", re.IGNORECASE
)


def goes_ahead(advice: str) -> bool | None:
    opening = re.split(r"[.;!] |[。；！]", advice, maxsplit=1)[0]
    if _CONDITION.search(opening):
        return None
    return False if _AGAINST.match(advice) else True if _FOR.match(advice) else None
