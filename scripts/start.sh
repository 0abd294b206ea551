#!/bin/sh
# For a double click on Linux, where a file manager gives a script no window to speak in.
launcher="$(cd "$(dirname "$0")" && pwd)/start.command"
if [ ! -t 1 ]; then
  for terminal in xdg-terminal-exec "ptyxis --" "gnome-terminal --" "konsole -e" "xfce4-terminal -x" "mate-terminal -x" "x-terminal-emulator -e" "xterm -e"; do
    command -v "${terminal%% *}" >/dev/null && exec $terminal sh "$launcher" "$@"
  done
fi
exec sh "$launcher" "$@"
