"""Texts, each with what is linked in it where sources 1 to 20 may be cited. The server and the web app must agree."""

DATA = [
    "Payback takes [12, 18] months.",
    "回本需要 [3-5] 年。",
    "Margins reach [12–20]%.",
    "见合同第[2]条。",
    "Take rows[7].",
    "Look up prices[7] and grid[1][2] first.",
    "Then the output is [3].",
    "So the range is [1, 5].",
    "It lies in [2, 5], and x = [4].",
    "结果为[3]，区间是 [1, 5]。",
    "Scores of [0, 1] or [07].",
    "A matrix [[1, 2], [3, 4]] of costs.",
    "See `a[7]` and \\(b [7]\\).",
    "月成本 3*4*5 万，即单价*数量*月数，或 2**3**2。",
    "Invented [21], [21, 22] and [18-25].",
]

CITED = [
    ("The rent is fixed [1].", [1]),
    ("The rent is fixed[1].", [1]),
    ("It rose [1][2], and by law [21].", [1, 2]),
    ("Both say so [3, 5] and again [6, 40].", [3, 5, 6]),
    ("As stated in [1, 2], and according to [4].", [1, 2, 4]),
    ("年租金 86.4 万元[1]，上升【2】，下降［来源：9］。", [1, 2, 9]),
    ("租金上涨 [1] 年底前须决定。", [1]),
    ("根据租约[3]条款，租金不变。", [3]),
    ("It takes [3] months [3], or rows[3].", [3]),
]
