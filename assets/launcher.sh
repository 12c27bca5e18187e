#!/bin/sh
# Runs the installed Beckon. `beckon setup` writes this file and fills in the two paths.

BECKON_HOME=@HOME@
node=@NODE@
export BECKON_HOME
log=$BECKON_HOME/beckon.log
program=$BECKON_HOME/app/dist/beckon.js

# From Node 22, this spares each start the parsing of the program, and the companion the memory that parsing leaves.
if [ -f "$program" ]; then export NODE_COMPILE_CACHE="$BECKON_HOME/app/compiled"; fi

# A companion that never starts cannot rotate its log, to which the login service appends each failure.
if [ "${1-}" = serve ] && [ -n "$(find "$log" -size +512 2>/dev/null)" ]; then mv -f "$log" "$log.old"; fi

# A Node can exist and yet fail to start: a Homebrew upgrade moves the libraries that an older Node needs.
run_on() {
  node=$1
  shift
  [ -x "$node" ] && case $("$node" --version 2>/dev/null </dev/null) in
    v[2-9][0-9].* | v[1-9][0-9][0-9].*) exec "$node" "$program" "$@" ;;
  esac
}

# Keep to one Node while it works: macOS may tie its permissions to that very program.
run_on "$node" "$@"

for node in "$(command -v node)" /opt/homebrew/bin/node /usr/local/bin/node /opt/local/bin/node /usr/bin/node \
  /opt/homebrew/opt/node*/bin/node /usr/local/opt/node*/bin/node \
  "$HOME"/.volta/bin/node \
  "$HOME"/.nvm/versions/node/*/bin/node \
  "$HOME"/.local/share/mise/installs/node/*/bin/node \
  "$HOME"/.asdf/installs/nodejs/*/bin/node \
  "$HOME"/.local/share/fnm/node-versions/*/installation/bin/node \
  "$HOME/Library/Application Support"/fnm/node-versions/*/installation/bin/node \
  "$HOME/Library/Application Support"/com.raycast.macos/node/runtime/*/bin/node \
  "$HOME/Library/Application Support"/com.raycast.macos/NodeJS/runtime/*/bin/node; do
  run_on "$node" "$@"
done

problem="Beckon cannot find a working Node.js 20 or later. Install it, then run: beckon setup"
echo "$problem" >&2
case ${1-} in serve | start) echo "$(date -u +%Y-%m-%dT%H:%M:%SZ) failed: $problem" >>"$log" ;; esac
exit 1
