#!/bin/sh
# Posts each of a room's results to a webhook of Slack, Discord or Mattermost.
# Usage: post-results.sh WEBHOOK CODE -p 2222 play.example.com
webhook=$1 code=$2
shift 2
ssh -n "$@" tail "$code" --new --type end --json | jq --unbuffered -c '
  def inert: gsub("@"; "＠") | gsub("<"; "‹"); # or a name such as @everyone would mention people
  .result | (.players | map("\(.name) \(.score)") | join(", ")) as $scores
  | ("\(.winner // "Nobody") won on \(.arena): \($scores)" | inert) + " " + (.link // "")
  | {text: ., content: ., allowed_mentions: {parse: []}}' |
  while read -r post; do
    printf %s "$post" | curl -fsS -m 10 -o /dev/null -H 'Content-Type: application/json' -d @- "$webhook"
  done
