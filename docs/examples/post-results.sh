#!/bin/sh
# Posts each of a room's results to a webhook of Slack, Discord or Mattermost, until the room closes.
# Usage: post-results.sh WEBHOOK CODE -p 2222 play.example.com

fail() {
  echo "post-results.sh: $*" >&2
  exit 1
}

# The webhook is a secret, and so is a host link given as CODE. Anybody can read a command line with ps, so start
# again with both in the environment.
if [ -z "$POST_RESULTS_WEBHOOK" ]; then
  if [ $# -lt 3 ] || [ -z "$1" ]; then fail "usage: WEBHOOK CODE [SSH OPTIONS] HOST"; fi
  export POST_RESULTS_WEBHOOK="$1" POST_RESULTS_ROOM="$2"
  shift 2
  exec sh "$0" "$@"
fi
code=${POST_RESULTS_ROOM%%#*}
case $POST_RESULTS_ROOM in *'#host='*)
  export SALLYPORT_TOKEN="${POST_RESULTS_ROOM#*#host=}"
  set -- -o SendEnv=SALLYPORT_TOKEN -S none "$@" # a shared connection would not pass it on
esac

dir=$(mktemp -d) && mkfifo "$dir/live" || exit
trap 'rm -r "$dir"; [ -z "$follower" ] || kill "$follower"' EXIT
trap 'fail "stopped by a signal"' HUP INT TERM
follower=

ask() { exec ssh -n -o ConnectTimeout=10 -o ServerAliveInterval=15 "$@" --json; }

# Each chat has its own markup and escapes, but all of it needs ASCII punctuation or a dot. Names get lookalikes.
message() {
  jq 'def inert: gsub("[.。．｡]"; "·") | gsub("-"; "‐")
      | gsub("(?<mark>[!-/:-@\\[-`{-~])"; .mark | explode | map(. + 65248) | implode); # its full-width form
    (.players | map("\(.name | inert) \(.score)") | join(", ")) as $scores
    | "\(.winner // "Nobody" | inert) won on \(.arena | inert): \($scores) \(.link // "")"
    | {text: ., content: ., allowed_mentions: {parse: []}}'
}

# Waits for as long as the chat is busy or away. With --retry, curl heeds Retry-After.
post() {
  while :; do
    status=$(printf 'url = "%s"' "$POST_RESULTS_WEBHOOK" | curl -K - -sS -m 10 --retry 10 -w '%{http_code}' \
      -o "$dir/answer" -H 'Content-Type: application/json' -d "@$dir/message")
    case $?/$status in
      */2??) return ;;
      [13]/*) fail "WEBHOOK is not a URL" ;;
      */000 | */408 | */429 | */5??) sleep 5 ;;
      *) fail "the webhook answered $status: $(head -c 200 "$dir/answer")" ;;
    esac
  done
}

# Reads lines of history or of a tail, oldest first, and posts the results that ended after the last one posted.
post_new() {
  while read -r line; do
    result=$(printf %s "$line" |
      jq -c --arg last "$last" '.result // . | select(.ended > $last and (.cut_short | not))')
    [ -n "$result" ] || continue
    printf %s "$result" | message > "$dir/message" || fail "this is no result: $result"
    post
    last=$(printf %s "$result" | jq -r .ended)
  done
}

# The history has what was missed, and a tail begins with the recent events, so nothing falls between the two.
follow() {
  past=$(ask "$@" history --room "$code" --since "$last") || return
  printf %s "$past" | jq -c 'reverse[]' > "$dir/past"
  ask "$@" tail "$code" --type end > "$dir/live" &
  follower=$!
  { post_new < "$dir/past"; post_new; } < "$dir/live"
  wait "$follower"
}

newest=$(ask "$@" history --room "$code" --limit 1) || fail "cannot read the room's history"
last=$(printf %s "$newest" | jq -r '.[0].ended // "1970-01-01T00:00:00Z"') || exit

# A tail ends with 0 only when the room closes. With 255 ssh did not get through, and else the server said no.
unreached=0 refused=0
while :; do
  began=$(date +%s)
  follow "$@"
  ending=$? follower=
  [ $(($(date +%s) - began)) -lt 30 ] || unreached=0 refused=0
  case $ending in
    0) exit ;;
    255) unreached=$((unreached + 1)) refused=0 ;;
    *) refused=$((refused + 1)) ;;
  esac
  [ $unreached -lt 720 ] || fail "the server has been out of reach for an hour"
  [ $refused -lt 4 ] || fail "the server keeps refusing, for the reason above"
  sleep 5
done
