# shellcheck shell=sh disable=SC2154,SC3013,SC3067
# What a file has beside its mode and owner: its SELinux label, ACL and extended attributes.

# Arguments: [-R] path... Gives new paths the SELinux label that the policy has for their names. It starts no
# process where SELinux is off, nor in a staging folder, which is labelled when it has its final name. A file
# system may have no labels, so a failure is ignored.
tssh_label() {
  [ -e /sys/fs/selinux/enforce ] || return 0
  case $PWD/ in */.tssh-????????????????/*) return 0 ;; esac
  restorecon "$@" || :
} >/dev/null 2>&1

# Arguments: old-file temporary-file. Copies the attributes to the temporary file, which must be $t_pinned. Both
# names are in the current directory. Fails if the host's cp cannot do that.
tssh_keep_attributes() {
  case $t_cp_version in
    '' | *'(GNU '*) cp --attributes-only --preserve=all --no-preserve=timestamps -- "$1" "$t_pinned" ;;
    *) tssh_keep_attributes_by_name "$@" ;;
  esac
}

# The same for uutils' cp, which sets no ACL or extended attribute through /proc/self/fd and still exits with 0.
# It gets a hard link in a private folder, which no other user can swap for another file.
tssh_keep_attributes_by_name() (
  t_here=$PWD t_private=$2.link
  mkdir -m 700 -- "$t_private" || exit
  trap 'rm -f -- "$t_here/$t_private/new"; rmdir -- "$t_here/$t_private"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  cd -P -- "$t_private" && [ "$PWD" = "${t_here%/}/${t_private#./}" ] && [ -O . ] && ln -- "../$2" new &&
    [ ! -L new ] && [ new -ef /proc/self/fd/4 ] && cp --attributes-only --preserve=mode,ownership,xattr -- "../$1" new &&
    tssh_copy_label "../$1" new
)

# Arguments: file. Succeeds if it has an ACL or, on macOS, extended attributes.
tssh_has_acl() { case $(ls -ld -- "$1") in -?????????[+@]*) ;; *) return 1 ;; esac }

# Arguments: old-file temporary-file, as for tssh_keep_attributes. Fails if the temporary file cannot get the old
# one's ACL, as with BSD's cp. Removes an ACL that it has only inherited from the folder, which newer cp leaves.
tssh_prepare_acl() {
  [ "$t_kernel" = Linux ] || ! tssh_has_acl "$1" || return
  ! tssh_has_acl "$2" || tssh_has_acl "$1" || setfacl -b -- "$t_pinned"
} 2>/dev/null

# Arguments: from to. Copies the SELinux label, where there is one.
tssh_copy_label() { [ ! -e /sys/fs/selinux/enforce ] || chcon --reference="$1" -- "$2"; }
