"""Each folder of the extension includes only itself and those above it."""

import re
import unittest

from support import ROOT

LAYERS = [
    "base",
    "numeric",
    "values",
    "summaries",
    "statistics",
    "aggregates",
    "columns",
    "execution",
    "kernels",
    "models",
    "serialization",
    "rendering",
    "table_functions",
    "sqlite",
]


class Layout(unittest.TestCase):
    def test_includes_point_one_way(self):
        for place, layer in enumerate(LAYERS):
            files = list((ROOT / "extension" / layer).rglob("*.?pp"))
            self.assertTrue(files, layer)
            for file in files:
                used = set(re.findall(r'#include "(\w+)/', file.read_text()))
                self.assertLessEqual(used, set(LAYERS[: place + 1]), file)


if __name__ == "__main__":
    unittest.main()
