"""Writes empty wheels into the working directory. Each argument is NAME-VERSION, or NAME-VERSION:DEPENDENCY."""
import sys
import zipfile

for argument in sys.argv[1:]:
    stem, _, dependency = argument.partition(":")
    name, version = stem.split("-")
    requires = f"Requires-Dist: {dependency}\n" if dependency else ""
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(f"{stem}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(f"{stem}.dist-info/{path}", text)
