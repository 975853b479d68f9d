#!/bin/sh
# ssh runs this instead of asking on a terminal. It hands the question to tssh, and prints the answer.
exec "$TSSH_ASKPASS_NODE" -e '
const { TSSH_ASKPASS_SOCKET: path, SSH_ASKPASS_PROMPT: kind } = process.env;
if (kind !== "none") require("net").connect(path).end(process.argv[1]).pipe(process.stdout);
' -- "$1"
