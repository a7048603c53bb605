"""An encoder written from docs/formats/states.md, against the golden states and the library."""

import sqlite3
import unittest
import zlib
from collections import Counter
from fractions import Fraction
from struct import pack

from support import ROOT, Case


def varint(value):
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + varint(value // 128)


def exact_sum(terms):
    total, exponent = sum(terms, Fraction(0)), 0
    if total == 0:
        return varint(0)
    while total.denominator > 1:
        total, exponent = total * 256, exponent - 1
    while total % 256 == 0:
        total, exponent = total / 256, exponent + 1
    size = (abs(int(total)).bit_length() + 7) // 8
    folded = 2 * exponent if exponent >= 0 else -2 * exponent - 1
    return (
        varint(2 * size + (total < 0)) + varint(folded) + abs(int(total)).to_bytes(size, "little")
    )


def products(a, b):
    return exact_sum(Fraction(p) * Fraction(q) for p, q in zip(a, b, strict=True))


def power_sums(values):
    return exact_sum(map(Fraction, values)) + products(values, values)


def label(value):
    if isinstance(value, str | bytes):
        data = value.encode() if isinstance(value, str) else value
        return varint(4 * len(data) + (2 if isinstance(value, str) else 3)) + data
    is_whole = -(2**63) <= value < 2**63 and value == int(value)
    return b"\0" + pack("<q", int(value)) if is_whole else b"\1" + pack("<d", value)


def in_sql_order(labels):
    return sorted(
        set(labels),
        key=lambda v: (1, v.encode()) if isinstance(v, str) else (2 * isinstance(v, bytes), v),
    )


def listed(items):
    return varint(len(items)) + b"".join(items)


def moments(x, y):
    return varint(len(x)) + power_sums(x) + power_sums(y) + products(x, y)


def contingency(a, b):
    rows, columns = in_sql_order(a), in_sql_order(b)
    cells = Counter((rows.index(p), columns.index(q)) for p, q in zip(a, b, strict=True))
    placed = [varint(i) + varint(j) + varint(count) for (i, j), count in sorted(cells.items())]
    return listed([*map(label, rows)]) + listed([*map(label, columns)]) + listed(placed)


def groups(values, names):
    members = {
        name: [v for v, n in zip(values, names, strict=True) if n == name]
        for name in in_sql_order(names)
    }
    return listed([label(name) + varint(len(x)) + power_sums(x) for name, x in members.items()])


def ols(*columns):
    if not columns[0]:
        return varint(0)
    sums = listed([exact_sum(map(Fraction, column)) for column in columns])
    return (
        varint(len(columns[0]))
        + sums
        + b"".join(products(a, b) for i, a in enumerate(columns) for b in columns[: i + 1])
    )


def encode(db, function, arguments, condition):
    rows = db.execute(f"SELECT {arguments} FROM golden_rows WHERE {condition}").fetchall()
    complete = [row for row in rows if None not in row]
    columns = [[row[i] for row in complete] for i in range(arguments.count(",") + 1)]
    encoders = [moments, contingency, groups, ols]
    kind = [f"{encoder.__name__}_state" for encoder in encoders].index(function)
    body = (
        b"CVY\1" + bytes([kind + 1]) + varint(len(rows) - len(complete)) + encoders[kind](*columns)
    )
    return body + pack("<I", zlib.crc32(body))


class Format(Case):
    def test_golden_states_follow_the_documented_format(self):
        self.db.executescript((ROOT / "tests/golden/version1.sql").read_text())
        golden = self.db.execute("SELECT * FROM golden").fetchall()
        self.assertEqual(len(golden), 10)
        for function, arguments, condition, state in golden:
            with self.subTest(function=function, arguments=arguments):
                self.assertEqual(encode(self.db, function, arguments, condition), state)
                self.assertEqual(
                    self.value(
                        f"SELECT {function}({arguments}) FROM golden_rows WHERE {condition}"
                    ),
                    state,
                )

    def test_a_correlation_just_over_1_is_impossible(self):
        x = [-1, 0, 1]
        for excess in (Fraction(1, 2**k) for k in (0, 40, 50, 60, 70, 300)):
            for sign in (1, -1):
                sums = varint(3) + 2 * power_sums(x) + exact_sum([2 + sign * excess])
                body = b"CVY\1\1" + varint(0) + sums
                state = body + pack("<I", zlib.crc32(body))
                if sign < 0:
                    self.assert_near(self.value("SELECT pearson(?)", state), float(1 - excess / 2))
                    continue
                with self.assertRaisesRegex(sqlite3.OperationalError, "impossible contents"):
                    self.value("SELECT pearson(?)", state)


if __name__ == "__main__":
    unittest.main()
