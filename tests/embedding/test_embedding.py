"""Runs the code blocks of docs/embedding.md, each way in a folder of its own. See run.sh."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/embedding.md").read_text()


def block(language, containing=""):
    (found,) = [
        text
        for text in re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
        if containing in text
    ]
    return found


def figures(output):
    return [float(number) for number in re.findall(r"\b\d+\.\d+", output)]


class Embedding(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = os.environ | {
            "COVARY": str(self.folder / "clone"),
            "PATH": f"{self.folder}/venv/bin:{os.environ['PATH']}",
            "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()),
            "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
            "CCACHE_BASEDIR": tempfile.gettempdir(),
            "PIP_NO_BUILD_ISOLATION": "0",  # pip's way to say "build with what is installed"
            "PIP_NO_INDEX": "1",
        }
        self.shell(f"git clone --quiet '{ROOT}' clone")
        setup = block("sql").replace(" build/", f" {ROOT}/build/").replace(" sql/", " clone/sql/")
        self.shell("sqlite3 -bail", setup)

    def shell(self, script, text=""):
        result = subprocess.run(
            ["bash", "-ec", script],
            input=text,
            cwd=self.folder,
            env=self.environment,
            text=True,
            capture_output=True,
        )
        self.assertEqual(
            result.returncode, 0, f"{script}\n{result.stdout[-3000:]}{result.stderr[-3000:]}"
        )
        return result.stdout

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def check(self, script, text=""):
        expected = figures(block("text"))
        self.assertEqual(figures(self.shell(script, text))[: len(expected)], expected)

    def test_installed_library(self):
        self.shell(block("sh", "cmake --install"))
        self.write("app.c", block("c", "main"))
        self.shell(block("sh", "pkg-config"))
        self.check("./app")
        self.check("Rscript -", block("r"))

        # For one connection, from C++, with the tarball unpacked somewhere else.
        source = re.sub(r" *sqlite3_auto_extension.*\n", "", block("c", "main"))
        self.write(
            "app.cpp",
            source.replace("&db);", "&db);\n  code = sqlite3_covary_init(db, NULL, NULL);"),
        )
        self.shell(
            "mkdir unpacked; tar xf covary-*.tar.gz -C unpacked --strip-components=1; rm -r prefix"
        )
        for project in (
            block("cmake", "project"),
            block("cmake", "project").replace("app.c", "app.cpp"),
        ):
            self.write("CMakeLists.txt", project)
            self.shell("cmake -B out -DCMAKE_PREFIX_PATH=$PWD/unpacked; cmake --build out")
            self.check("out/app")

        self.shell("dpkg --extract covary_*.deb deb")
        self.check(
            "sqlite3 loans.db", ".load deb/usr/lib/covary\n" + block("sql").split("grade;\n")[1]
        )

    def test_fetch_content(self):
        self.write("app.c", block("c", "main"))
        self.write(
            "CMakeLists.txt",
            block("cmake", "project").replace(
                "find_package(covary REQUIRED)", block("cmake", "FetchContent")
            ),
        )
        self.shell("cmake -B out; cmake --build out")
        self.check("out/app")
        self.assertEqual(list(self.folder.glob("out/_deps/covary-build/tests")), [])

    def install_python(self, commands):
        self.shell(f"'{sys.executable}' -m venv --system-site-packages venv")
        self.shell(commands)
        self.check("python -", block("python", "sqlite3.connect"))
        version = json.loads((ROOT / "package.json").read_text())["version"]
        self.assertIn(f"Version: {version}\n", self.shell("pip show sqlite-covary"))

    def test_python_from_git(self):
        self.install_python(block("sh", 'pip install "git'))

    def test_python_from_a_wheel(self):
        self.install_python(block("sh", 'pip wheel --no-deps "'))
        plain = block("python", "sqlite3.connect")
        with_apsw = plain.replace("import sqlite3", "import apsw").replace(
            "sqlite3.connect", "apsw.Connection"
        )
        self.check("python -", with_apsw)
        self.check("python -", block("python", "sqlalchemy"))
        self.check(f"PATH=$PATH:{Path(sys.executable).parent}\n{block('sh', 'sqlite-utils')}")
        self.write("typed.py", plain + with_apsw.replace("db", "other"))
        self.shell("python -m mypy --strict typed.py")

        attempt = plain + "try:\n    {}\nexcept Exception as error:\n    print(error)\n"
        self.assertIn(
            "not authorized",
            self.shell("python -", attempt.format("db.execute(\"SELECT load_extension('x')\")")),
        )
        self.assertIn(
            "use APSW", self.shell("python -", attempt.format("sqlite_covary.load(object())"))
        )

    def test_node(self):
        self.write("app.js", block("js"))
        path = self.environment["PATH"]
        for major in (11, 12):
            self.shell(f"npm install --prefix npm{major} npm@{major}")
            self.environment["PATH"] = f"{self.folder}/npm{major}/node_modules/.bin:{path}"
            self.assertRegex(self.shell("npm --version"), rf"^{major}\.")
            for source in ("--allow-git", "npm pack"):
                self.write("package.json", "{}")
                self.shell("rm -rf node_modules package-lock.json *.tgz; git -C clone clean -qfdx")
                self.shell(block("sh", source))
                self.check("node app.js")
        source = re.sub(
            r"new DatabaseSync\(.*\)", 'new (require("better-sqlite3"))("loans.db")', block("js")
        )
        self.write("other.js", source)
        self.shell("npm install better-sqlite3")
        self.check("node other.js")
        self.write(
            "typed.mts",
            'import { getLoadablePath, load } from "sqlite-covary";\n'
            "load({ loadExtension(path: string) { console.log(path === getLoadablePath()); } });\n",
        )
        self.shell("npm install typescript@5; npx tsc --strict --module nodenext typed.mts")
        self.assertEqual(self.shell("node typed.mjs"), "true\n")


if __name__ == "__main__":
    unittest.main()
