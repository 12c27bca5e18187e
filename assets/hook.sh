#!/bin/sh
# Hands one hook event to the Beckon companion: hook <agent> <event>, with the payload on standard input.
# It prints only what the companion gives it to print. Whatever goes wrong, it prints nothing and exits 0.

# Cursor runs Claude Code's hooks too, and may block a tool whose hook prints no JSON.
if [ "$1" = claude ] && [ -n "${CURSOR_VERSION-}" ] && [ -z "${CLAUDE_PID-}" ]; then
  cat >/dev/null 2>&1
  echo '{}'
  exit 0
fi

socket=${0%/*}/beckon.sock
event=$2
url=http://localhost/hook/$1/$2

set --
for name in PPID PATH TERM_PROGRAM __CFBundleIdentifier DISPLAY XAUTHORITY WINDOWID SWAYSOCK TMUX TMUX_PANE \
  ZELLIJ_SESSION_NAME ZELLIJ_PANE_ID ITERM_SESSION_ID KITTY_LISTEN_ON KITTY_WINDOW_ID WEZTERM_PANE WEZTERM_UNIX_SOCKET \
  WARP_FOCUS_URL CMUX_WORKSPACE_ID CMUX_SURFACE_ID \
  CLAUDE_PID CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ATTENDED CODEX_HOME; do
  eval "value=\${$name-}"
  case $value in
    # A control character would break the request. Lose the variable, not the event.
    '' | *[[:cntrl:]]*) ;;
    *) set -- "$@" --header "Beckon-Env: $name=$value" ;;
  esac
done

# -q, which must come first, ignores .curlrc.
post() { curl -q --silent --fail --noproxy '*' --unix-socket "$socket" --header 'Expect:' "$@" 2>/dev/null; }

if [ -S "$socket" ] && reply=$(post --max-time 0.3 --header 'Content-Type: application/json' "$@" --data-binary @- "$url"); then
  case $event:$reply in
    # Two steps, so that a companion that hangs holds nothing.
    'PermissionRequest:hold '*) reply=$(post --max-time 3600 --data '' "http://localhost/hold/${reply#hold }") && printf %s "$reply" ;;
    Guard:* | StatusText:*) printf %s "$reply" ;;
  esac
else
  # The payload is still read, or the agent's write would fail.
  cat >/dev/null 2>&1
fi
exit 0
