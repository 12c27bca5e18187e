#!/bin/sh
# Hands one hook event to the Beckon companion: hook <agent> <event>, with the payload on standard input.
# It prints only what the companion gives it to print. Whatever goes wrong, it prints nothing and exits 0.
# `beckon setup` installs this file, and fills in what each agent and each terminal needs.

@PRELUDES@

socket=${0%/*}/beckon.sock
url=http://localhost/hook/$1/$2

set -- --header 'Content-Type: application/json' --header 'Beckon-Script: yes'
value=
for name in PPID @VARIABLES@; do
  eval "value=\${$name-}"
  case $value in
    # A control character would break the request. Lose the variable, not the event.
    '' | *[[:cntrl:]]*) ;;
    *) set -- "$@" --header "Beckon-Env: $name=$value" ;;
  esac
done

# -q, which must come first, ignores .curlrc. Before 7.87, curl refuses 0.3 in a locale that has a decimal comma.
# Call it only inside $(...): curl takes that subshell's place, which saves the agent a process.
post() {
  export LC_ALL=C
  exec curl -q --silent --fail --noproxy '*' --unix-socket "$socket" --header 'Expect:' "$@" 2>/dev/null
}

# $1 is a ticket of 36 characters, followed by what the next companion needs if this one stops.
await_answer() {
  ticket=$(printf %.36s "$1")
  kept=${1#"$ticket"}
  answer=$(post --max-time 3600 --data '' "http://localhost/hold/$ticket")
  status=$? tries=600
  # curl's statuses for a connection that is refused or lost. Uninstall deletes this file, which ends the wait too.
  while [ "$kept" ] && [ -e "$0" ] && [ $((tries -= 1)) -gt 0 ]; do
    case $status in 7 | 52 | 55 | 56) sleep 1 ;; *) break ;; esac
    answer=$(printf %s "$kept" | post --max-time 3600 --data-binary @- http://localhost/hold-again)
    status=$?
  done
  [ "$status" != 0 ] || printf %s "$answer"
}

if [ -S "$socket" ] && reply=$(post --max-time 0.3 "$@" --data-binary @- "$url"); then
  case $reply in
    # Wait for the answer in a second request. The first has a short timeout, so a hung companion blocks nothing.
    'hold '*) await_answer "${reply#hold }" ;;
    'print '*) printf %s "${reply#print }" ;;
  esac
else
  # The payload is still read, or the agent's write would fail.
  cat >/dev/null 2>&1
fi
exit 0
