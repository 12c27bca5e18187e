#!/bin/sh
# Runs the installed Beckon. `beckon setup` writes this file and fills in the two paths.

BECKON_HOME=@HOME@
node=@NODE@
export BECKON_HOME

# Keep to one Node while it exists: macOS ties its permissions to that very program.
[ -x "$node" ] && exec "$node" "$BECKON_HOME/app/dist/beckon.js" "$@"

for node in "$(command -v node)" /opt/homebrew/bin/node /usr/local/bin/node /opt/local/bin/node /usr/bin/node \
  "$HOME"/.volta/bin/node \
  "$HOME"/.nvm/versions/node/*/bin/node \
  "$HOME"/.local/share/mise/installs/node/*/bin/node \
  "$HOME"/.asdf/installs/nodejs/*/bin/node \
  "$HOME"/.local/share/fnm/node-versions/*/installation/bin/node \
  "$HOME/Library/Application Support"/fnm/node-versions/*/installation/bin/node \
  "$HOME/Library/Application Support"/com.raycast.macos/NodeJS/runtime/*/bin/node; do
  if [ -x "$node" ] && "$node" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' </dev/null 2>/dev/null; then
    exec "$node" "$BECKON_HOME/app/dist/beckon.js" "$@"
  fi
done

echo "Beckon cannot find Node.js 20 or later. Install it, then run: beckon setup" >&2
exit 1
