"""Runs the SQL examples of each page in one shell session, and checks the output shown.

A ```sql block is input. A ```text block right after it is its output; with none, it prints nothing.
"""

import re
import tempfile
import unittest
from pathlib import Path

from support import LIBRARY, ROOT, SHELL, Case, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"```sql\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
ENTRY = re.compile(r"```syntax\n(.*?)```(.*?)(?=\n## |\Z)", re.DOTALL)
MARK = "=== end of example ==="


def words(output):
    """Shells differ in how they pad and rule tables, and in how they introduce an error."""
    output = re.sub(r"(Runtime error|Parse error|Error)( near line \d+)?:", "Error:", output)
    return [word for word in output.split() if word.strip("-")]


def run_examples(scripts):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sql").symlink_to(ROOT / "sql")
        (folder / "build").mkdir()
        (folder / "build" / Path(LIBRARY).name).symlink_to(LIBRARY)
        session = "".join(f"{script}.print {MARK}\n" for script in scripts)
        return run([SHELL, "-column", "-header"], session, cwd=folder).stdout.split(MARK + "\n")[
            :-1
        ]


class Docs(Case):
    maxDiff = None

    def test_examples_print_what_the_docs_show(self):
        for page in PAGES:
            examples = EXAMPLE.findall(page.read_text())
            outputs = run_examples([script for script, _ in examples])
            for (script, shown), output in zip(examples, outputs, strict=True):
                with self.subTest(page=page.name, script=script):
                    self.assertEqual(words(output), words(shown), output)

    def test_the_reference_has_an_entry_for_every_function(self):
        documented = {"covary_scan"}
        for page in (ROOT / "docs/reference").glob("*.md"):
            for syntax, entry in ENTRY.findall(page.read_text()):
                for name, arguments in re.findall(r"(\w+)\((.*)\)", syntax):
                    documented.add(name)
                    with self.subTest(name=name):
                        self.check_entry(name, arguments, entry)
        listing = "SELECT name FROM pragma_function_list UNION SELECT name FROM pragma_module_list"
        plain = type(self.db)(":memory:")
        self.addCleanup(plain.close)
        host, loaded = ({row[0] for row in db.execute(listing)} for db in (plain, self.db))
        self.assertEqual(documented - host, loaded - host - {"pragma_table_xinfo"})

    def check_entry(self, name, arguments, entry):
        self.assertRegex(EXAMPLE.search(entry)[1], rf"\b{name.removesuffix('_json')}(_json)?\(")
        columns = self.db.execute(
            "SELECT name, hidden FROM pragma_table_xinfo(?)", (name,)
        ).fetchall()
        if not columns or name == "recalibrate_card":  # its entry refers to fit_scorecard's
            return
        hidden = [column for column, is_hidden in columns if is_hidden]
        self.assertEqual(re.findall(r"\w+", arguments), hidden)
        results = {column for column, _ in columns} - {*hidden, "group_value"}
        self.assertEqual(results - set(re.findall(r"`(\w+)`", entry)), set())

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for link, place in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / link if link else page
                self.assertTrue(target.exists(), f"{page.name}: {link}")
                if place:
                    titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                    anchors = [
                        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles
                    ]
                    self.assertIn(place, anchors, page.name)


if __name__ == "__main__":
    unittest.main()
