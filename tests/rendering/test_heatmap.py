"""The heat map, as an XML parser sees it."""

import re
import sqlite3
import unittest
from xml.etree import ElementTree

from support import ROOT, Case

SVG = "{http://www.w3.org/2000/svg}"


class Heatmap(Case):
    def test_labels_stay_text(self):
        labels = ['</text><script>alert("&")</script>', "日本語", "bell\a", 7]
        self.create("t", a=labels, v=[1, -1, None, 0.25])
        self.db.execute("INSERT INTO t VALUES (CAST(x'636166e9' AS TEXT), 0)")
        picture = ElementTree.fromstring(self.value("SELECT heatmap_svg(a, a, v) FROM t"))
        texts = [text.text for text in picture.iter(SVG + "text")]
        self.assertEqual(texts[:5], [*labels[:2], "bell\ufffd", "7", "caf\ufffd"])
        self.assertEqual(list(picture.iter(SVG + "script")), [])
        fills = [cell.get("fill") for cell in picture.iter(SVG + "rect") if len(cell)]
        self.assertEqual(
            fills[:2] + fills[3:], ["rgb(178,24,43)", "rgb(33,102,172)", "rgb(247,247,247)"]
        )

    def test_refusals(self):
        self.create("t", a=list(range(1001)))
        self.assertIsNone(self.value("SELECT heatmap_svg(a, a, a) FROM t WHERE 0"))
        for call, message in {
            "a, 1, 0": "limit of 1000",
            "1, 2, a": "comes twice",
            "a, a, 'x'": "argument 3",
        }.items():
            with self.assertRaisesRegex(sqlite3.OperationalError, message):
                self.value(f"SELECT heatmap_svg({call}) FROM t")

    def test_a_heatmap_scales_to_its_values(self):
        self.create("t", a=list("xxyy"), b=list("pqpq"), v=[0.0, 0.012, 0.021, 0.03])
        svg = self.value("SELECT heatmap_svg(a, b, v) FROM t")
        self.assertEqual(len(set(re.findall(r'fill="(rgb[^"]*)', svg))), 4)
        self.assertIn('fill="rgb(178,24,43)"', svg)
        self.assertIn(">0.0210<", svg)
        self.db.executescript((ROOT / "sql/loans.sql").read_text())
        svg = self.value(
            "SELECT heatmap_svg(a, b, r) FROM corr_matrix('loans') WHERE a < b AND r < 0.3"
        )
        self.assertIn(">-1.00<", svg)

    def test_large_and_small_values_keep_three_digits(self):
        self.create("t", a=list("wxyz"), v=[58_912, 999_700, -1_234_000, 0])
        for value, expected in {
            "v": ["58.9k", "1M", "-1.23M", "0"],
            "v * 1e-10": ["5.89µ", "100µ", "-123µ", "0"],
        }.items():
            svg = self.value(f"SELECT heatmap_svg(a, 1, {value}) FROM t")
            self.assertEqual(re.findall(r'fill="(?:white|black)">([^<]*)<', svg), expected)


if __name__ == "__main__":
    unittest.main()
