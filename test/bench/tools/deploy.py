"""W50 for pyinfra. The benchmark puts work.json and the sources beside it."""

import json

from pyinfra import host
from pyinfra.facts.files import File
from pyinfra.operations import apt, files, server

with open("work.json") as text:
    work = json.load(text)
root = f"{work['base']}/{host.name}"

for path in work["directories"]:
    files.directory(root + path, mode="755")
for site in work["templates"]:
    files.template(
        "site.conf.j2",
        root + site["path"],
        mode="644",
        create_remote_dir=False,
        number=site["number"],
        **work["vars"],
    )
for static in work["statics"]:
    files.put(static["source"], root + static["path"], mode="644", create_remote_dir=False)
for line in work["lines"]:
    files.line(root + work["linesFile"], line)
for link in work["links"]:
    files.link(root + link["path"], target=root + link["target"], create_remote_dir=False)
for user in work["users"]:
    server.user(user, shell="/bin/sh", create_home=True, ensure_home=False)
apt.packages(work["packages"])
if not host.get_fact(File, root + work["creates"]):
    server.shell(f"echo ran >>{root}{work['creates']}")
server.shell(f"test -e {root}{work['unless']} || echo ran >>{root}{work['unless']}")
