// OpenSSL, certbot, and the ACME server pebble, which no host starts by itself.
export default { parent: 'debian', packages: ['openssl', 'certbot', 'pebble'] };
