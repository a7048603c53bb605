"""The built file itself: what it exports and needs, its name, and the hosts that it refuses."""

import ctypes
import json
import platform
import re
import shutil
import sys
import tempfile
import unittest

from support import LIBRARY, ROOT, SHELL, Case, run


class Library(Case):
    @unittest.skipUnless(sys.platform == "linux", "reads ELF")
    def test_it_exports_its_entry_points_and_needs_only_the_c_runtime(self):
        exported = run(
            ["nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY]
        ).stdout.split()
        self.assertEqual(exported, ["sqlite3_covary_init", "sqlite3_extension_init"])
        needed = re.findall(r"NEEDED.*\[(\w+)", run(["readelf", "--dynamic", LIBRARY]).stdout)
        self.assertIn("libc", needed)
        self.assertLessEqual(set(needed), {"libc", "libm", "ld", "libpthread", "libdl"})

    @unittest.skipUnless(platform.libc_ver()[0] == "glibc", "it needs glibc")
    def test_it_needs_no_glibc_after_2_34(self):
        versions = re.findall(r"GLIBC_2\.(\d+)", run(["objdump", "-T", LIBRARY]).stdout)
        self.assertLessEqual(max(map(int, versions)), 34)

    def test_it_loads_under_another_name_beside_itself(self):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copy(LIBRARY, f"{folder}/stats-2.ext")
            result = run(
                [
                    SHELL,
                    ":memory:",
                    f".load '{LIBRARY}'",
                    f".load '{copy}'",
                    "SELECT to_number('+7')",
                ]
            )
        self.assertEqual(result.stdout, "7\n")

    def refusal(self, version):
        """What the library, already loaded by Python's SQLite, says to a mock of another SQLite."""
        said = []
        name = ctypes.create_string_buffer(version.encode())
        major, minor, patch = map(int, version.split("."))
        text, address = ctypes.c_char_p, ctypes.c_void_p
        # The places of libversion, libversion_number and mprintf in sqlite3_api_routines.
        functions = {
            66: ctypes.CFUNCTYPE(address)(lambda: ctypes.addressof(name)),
            67: ctypes.CFUNCTYPE(ctypes.c_int)(lambda: major * 1_000_000 + minor * 1000 + patch),
            69: ctypes.CFUNCTYPE(address, text, text, text)(
                lambda form, *parts: said.append(form % parts)
            ),
        }
        table = (address * 70)()
        for place, function in functions.items():
            table[place] = ctypes.cast(function, address)
        self.assertEqual(
            ctypes.CDLL(LIBRARY).sqlite3_extension_init(None, ctypes.byref(address()), table), 1
        )
        self.assertEqual(self.value("SELECT to_number('7')"), 7)
        return said[0].decode()

    def test_an_old_host_is_refused(self):
        self.assertEqual(
            self.refusal("3.37.2"), "covary needs SQLite 3.38 or later (this is SQLite 3.37.2)"
        )

    def test_a_second_copy_of_sqlite_is_refused(self):
        self.assertIn("another copy of SQLite", self.refusal("3.50.0"))

    def test_it_has_the_version_of_the_manifest_and_the_changelog(self):
        version = self.value("SELECT covary_version()")
        self.assertEqual(json.loads((ROOT / "package.json").read_text())["version"], version)
        self.assertIn(f"\n## {version}\n", (ROOT / "CHANGELOG.md").read_text())


if __name__ == "__main__":
    unittest.main()
