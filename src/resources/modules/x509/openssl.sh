# shellcheck shell=sh disable=SC2154
# Each function takes its input from variables. None prints a private key, and only new_key writes a file.

# Prints the certificates in $file, and nothing else of it: the file may also hold a private key.
certificates() {
  [ -f "$file" ] || exit 66
  awk '/-----BEGIN / { block = "" }
    { block = block $0 "\n" }
    /-----END CERTIFICATE-----/ && block ~ /^[^\n]*-----BEGIN CERTIFICATE-----/ { printf "%s", block; block = "" }' <"$file"
}

holds_private_key() { [ -f "$file" ] && grep -q -e '-----BEGIN .*PRIVATE KEY-----' "$file"; }

# Prints the public key in $file. $kind is the argument that named the file.
public_key() {
  [ -f "$file" ] || exit 66
  case $kind in
    csr) openssl req -in "$file" -noout -pubkey ;;
    public_key) openssl pkey -pubin -in "$file" -passin pass: -pubout ;;
    *) openssl pkey -in "$file" -passin env:passphrase -pubout ;;
  esac
}

# Makes a key in a new private folder, and prints that folder. With $from, it is that key under the new passphrase.
new_key() {
  umask 077
  folder=$(mktemp -d "${TMPDIR:-/tmp}/.tssh-key-XXXXXXXX") || exit 1
  if [ -n "$from" ]; then
    openssl pkey -in "$from" -passin pass: -aes256 -passout env:passphrase -out "$folder/key"
  else
    # shellcheck disable=SC2086
    openssl genpkey $options ${passphrase:+-aes256 -pass env:passphrase} -out "$folder/key"
  fi || { rm -rf -- "$folder" && exit 1; }
  printf '%s' "$folder"
}

# Prints the subject, the signature algorithm and the extensions of the certificate on standard input.
print_fields() {
  openssl x509 -noout -text -nameopt RFC2253,-esc_msb \
    -certopt no_header,no_version,no_serial,no_validity,no_issuer,no_pubkey,no_sigdump,ext_dump
}

fields() { [ -f "$file" ] && certificates | print_fields; }

# Prints the fields of a certificate made from $subject and $config, with a key that is thrown away.
wanted_fields() {
  sample=$(
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /dev/null \
      -utf8 -subj "$subject" -config /dev/fd/3 -extensions extensions 3<<EOF
$config
EOF
  ) || exit 1
  printf '%s\n' "$sample" | print_fields
}

# Prints a certificate for the public key $public, signed with the key in $key, by the authority in $issuer or by itself.
# The request is made here, from $subject, so nothing in it comes from the host that the certificate is for.
sign() {
  request=$(
    openssl req -new -key "$key" -passin env:passphrase -utf8 -subj "$subject" -config /dev/fd/3 3<<EOF
$config
EOF
  ) || exit 1
  if [ -n "$issuer" ]; then
    set -- -CA "$issuer" -CAkey "$key" -force_pubkey /dev/fd/4
  else
    set -- -signkey "$key"
  fi
  printf '%s\n' "$request" | openssl x509 -req "$@" -passin env:passphrase -set_serial "$serial" -days "$days" \
    "-$digest" -extfile /dev/fd/3 -extensions extensions 3<<EOF 4<<KEY
$config
EOF
$public
KEY
}
