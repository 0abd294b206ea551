#!/bin/sh
# For a double click on macOS. After a failure the window stays, so that its message can be read.
sh "$(dirname "$0")/start" "$@" && exit
status=$?
case "${LC_ALL:-${LC_MESSAGES:-${LANG-}}}" in
  de*) echo "Die Eingabetaste schließt dieses Fenster." ;;
  *) echo "Press Enter to close this window." ;;
esac
read -r _
exit $status
