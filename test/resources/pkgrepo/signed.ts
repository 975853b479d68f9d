import { addDebs, addPacmanPackages, addRpms } from '../../lab/index.js';

const GPG = "gpg --batch --quiet --pinentry-mode loopback --passphrase ''";
const WARE = [{ name: 'ware', version: '1-1' }];

/** Makes a key in the keyring of the host's root, which no package manager reads. */
export function makeKey(host, name: string) {
  host.sh(`${GPG} --quick-generate-key ${name} rsa2048 sign never >/dev/null 2>&1`);
  return {
    armored: host.sh(`gpg --armor --export ${name}`),
    fingerprint: /^fpr:+(\w+)/m.exec(host.sh(`gpg --with-colons --list-keys ${name} 2>/dev/null`))[1],
  };
}

function signedRpms(host) {
  addRpms(host, WARE, '/srv/shop');
  host.sh(`cd /srv/shop
    rpmsign -D '_gpg_name shop' -D '__gpg /usr/bin/gpg' --addsign noarch/*.rpm
    createrepo_c --quiet --no-database . && ${GPG} -u shop --armor --detach-sign repodata/repomd.xml`);
}

/** For each manager: how a repository with the package `ware` is signed by the key `shop`, and how a step names it. */
export const SIGNED = {
  apt: {
    kind: 'managers',
    name: 'deb [signed-by=/etc/apt/keyrings/shop.gpg] copy:/srv/shop ./',
    place: 'file: /etc/apt/sources.list.d/shop.list',
    file: '/etc/apt/sources.list.d/shop.list',
    make(host) {
      addDebs(host, WARE);
      host.sh(
        `mv /srv/apt /srv/shop && : >/etc/apt/sources.list && cd /srv/shop && sed -i '1i Suite: shop' Release && ${GPG} -u shop --clearsign -o InRelease Release`,
      );
    },
  },
  dnf: {
    kind: 'dnf',
    name: 'shop',
    place: 'baseurl: file:///srv/shop',
    file: '/etc/yum.repos.d/shop.repo',
    make(host) {
      signedRpms(host);
      host.sh('rm /etc/yum.repos.d/lab.repo');
    },
  },
  zypper: {
    kind: 'zypper',
    name: 'shop',
    place: 'baseurl: dir:/srv/shop',
    file: '/etc/zypp/repos.d/shop.repo',
    make(host) {
      signedRpms(host);
      host.sh('rm /etc/zypp/repos.d/lab.repo');
    },
  },
  pacman: {
    kind: 'pacman',
    name: 'shop',
    place: 'baseurl: file:///srv/shop',
    file: '/etc/pacman.conf',
    make(host) {
      addPacmanPackages(host, WARE, '/srv/shop', 'shop');
      host.sh(`cd /srv/shop && ${GPG} -u shop --detach-sign ware-*.gz && pacman-key --init >/dev/null 2>&1`);
      // Known but not trusted, so that pacman does not go looking for it.
      host.sh('gpg --export shop | pacman-key --add - 2>&1');
    },
  },
};
