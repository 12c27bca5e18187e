#!/bin/sh
# Hands one hook event to the Beckon companion: hook <agent> <event>, with the payload on standard input.
# Whatever goes wrong, it prints nothing and exits 0, so that the agent never notices.

socket=${0%/*}/beckon.sock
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

# -q, which must come first, ignores .curlrc. On failure the payload is still read, or the agent's write would fail.
{
  [ -S "$socket" ] &&
    curl -q --silent --noproxy '*' --max-time 0.3 --unix-socket "$socket" \
      --header 'Content-Type: application/json' --header 'Expect:' "$@" --data-binary @- "$url" ||
    cat
} >/dev/null 2>&1
exit 0
