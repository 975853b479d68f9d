# shellcheck shell=sh disable=SC2034,SC2154
# The start of the shell library, which the controller sends to one long-lived "sh" on the host. The other files
# hold only functions, and library.ts sends each with the first request that names it, directly or through another
# function. Comment lines are removed before sending. "Arguments:" lists a function's $1, $2 and so on.
# Unless its comment says otherwise, a function returns 0 on success.
#
# A reply is a list of parts, one for each operation or probe. tssh_mark ends a part with a word, usually an
# exit status, and tssh_field separates the fields within a part.
#
# POSIX sh has no local variables, so all of the library's variables are global. Their prefix t_ keeps them
# apart from the login's environment. Most are scratch values of one function. These last for the whole shell:
#   t_mark                    a random word that delimits parts and fields, set by the controller
#   t_umask, t_locale, t_cwd  the login's own values
#   t_setsid                  "setsid", or empty if the host lacks it
#   t_kernel, t_uid, t_boot   the kernel's name, the shell's uid and the boot id
#   t_state, t_format         the state folder and its format number
#   t_cp_version              what "cp --version" prints
#   t_newline                 a newline
#   t_project_bytes           how much of a project's file is read
#   t_session                 STATE/sessions/NAME, the prefix of all of this session's files
#   t_journal_dir             $t_session.d, which holds the journal
#   t_shell, t_watcher        the pids of this shell and of its tssh_watch_controller
#   t_undo, t_backup_room     the job's undo folder, and the kilobytes left for backups
#   t_log_is_cut              not empty if the last write to the undo log failed
#   t_failed                  not empty once an operation of the current request has failed
#   t_runner, t_revert_timer  the text of the scripts that run detached

PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
export PATH
unset CDPATH

# Save the login's values before changing them, because users' commands run with the originals.
t_umask=$(umask)
t_locale=${LC_ALL-}
t_cwd=$PWD
umask 077
LC_ALL=C
export LC_ALL

t_setsid=
if command -v setsid >/dev/null 2>&1; then t_setsid=setsid; fi

# Arguments: word. Ends the current part of the reply with that word.
tssh_mark() { printf '%s:%s\n' "$t_mark" "$1"; }

# Ends the current field of the part.
tssh_field() { printf '%s;' "$t_mark"; }

# Arguments: message. Prints it and exits with 1. Call it only in a subshell, or it ends the session's shell.
tssh_die() {
  printf '%s\n' "$*"
  exit 1
}
