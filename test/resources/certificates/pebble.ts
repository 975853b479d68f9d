// The ACME server of a `certificates` host.

export const PEBBLE = 'https://127.0.0.1:14000/dir';

const CONFIG = JSON.stringify({
  pebble: {
    listenAddress: '127.0.0.1:14000',
    certificate: '/run/pebble.crt',
    privateKey: '/run/pebble.key',
    httpPort: 80,
    tlsPort: 443,
  },
});

/** Shell that starts pebble and makes the host trust it. The names lead to the host itself, where pebble checks them. */
export const startPebble = (...names: string[]) => `
  echo '127.0.0.1 ${names.join(' ')}' >>/etc/hosts
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /run/pebble.key -out /run/pebble.crt \\
    -subj /CN=pebble -addext subjectAltName=IP:127.0.0.1 2>/dev/null
  cat /run/pebble.crt >/etc/ssl/certs/ca-certificates.crt
  echo '${CONFIG}' >/run/pebble.json
  PEBBLE_VA_NOSLEEP=1 PEBBLE_WFE_NONCEREJECT=0 setsid pebble -config /run/pebble.json >/run/pebble.log 2>&1 &
  timeout 60 sh -c 'until openssl s_client -connect 127.0.0.1:14000 </dev/null >/dev/null 2>&1; do sleep 0.1; done'`;
